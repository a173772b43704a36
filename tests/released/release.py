"""Records what a release stores and offers, for test_released.py to hold later code to.

Run it once, with the Python of an environment that has that release: `python release.py COMMIT`.
"""

import gzip
import importlib
import inspect
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
COMMAND = str(Path(sys.executable).with_name("mk-tourney"))
SEED = "a seed too long to guess"
COMMANDS = "run", "bots", "new", "check", "duel", "play", "leaderboard", "replay"
MODULES = "engine", "bots", "bots.testing", "bots.rl", "harness", "harness.ratings"


def field(*names):
    return [str(HERE / "field" / f"{name}.py") for name in ("forester", "grocer", *names)]


FAULTY = field("rancher", "raiser", "hoarder", "able", "broken")
RUNS = {
    "round-robin": [*field("rancher"), "cheese", "--games=6", "--title=Café cup"],
    "interrupted-swiss": [*field("rancher", "ponderer"), "--format=swiss", "--games=10"],
    "disqualified": [*FAULTY, "cheese", "--games=20"],
    "disqualified-swiss": [*FAULTY, "cheese", "--format=swiss", "--games=10"],
    "published": [*FAULTY, "--players=3", "--expansion=harbor", "--market=ten-piles", "--games=3"],
}


def mk(*arguments):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True).stdout


def keys_of(value, path=""):
    """Yield the path of every key, but not of those that are names of bots or cards."""
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, path)
    elif isinstance(value, dict) and not path.endswith(("beat", "town", "position", "tables")):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys_of(item, f"{path}.{key}")


def names():
    for name in MODULES:
        module = importlib.import_module(f"mk_tourney.{name}")
        for member in module.__all__:
            yield from _described(f"{name}.{member}", getattr(module, member))


def _described(path, value):
    yield path
    if inspect.isclass(value) and not issubclass(value, Exception):
        for member in {*vars(value), *inspect.get_annotations(value)}:
            if not member.startswith("_"):
                yield from _described(f"{path}.{member}", getattr(value, member, None))
    elif inspect.isroutine(value) and callable(value):
        for at, parameter in enumerate(inspect.signature(value).parameters.values()):
            place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{at}: "
            yield f"{path}({place}{parameter.name})"


def flags():
    for name in COMMANDS:
        command = importlib.import_module(f"mk_tourney.harness.cli.{name}").command
        yield from (f"{name} {flag}" for p in command.params for flag in p.opts if flag[0] == "-")


def output_keys(folder):
    documents = {
        "leaderboard.json": (folder / "leaderboard.json").read_bytes(),
        "details.json": gzip.decompress((folder / "details.json.gz").read_bytes()),
        "head-to-head": mk("leaderboard", folder, "--head-to-head", "--format=json"),
        "duel": mk("duel", "cheese", "random", "--json"),
    }
    for name, text in documents.items():
        yield from keys_of(json.loads(text), name)
    header = (folder / "leaderboard.csv").read_text("utf-8").partition("\n")[0]
    yield from (f"leaderboard.csv {column}" for column in header.split(","))


def interrupt(arguments, out):
    def games():
        return json.loads(mk("leaderboard", out, "--format=json") or "{}").get("games", 0)

    with subprocess.Popen([COMMAND, "run", *arguments, "--workers=1", "--out", out]) as command:
        while games() < 25:
            time.sleep(0.05)
        command.send_signal(signal.SIGINT)


def record(release):
    for name, arguments in RUNS.items():
        out = release / name
        mk("run", *arguments, "--seed", SEED, "--out", out)
        if name == "disqualified-swiss":
            public = {*names(), *flags(), *output_keys(out)}
            (release / "public.txt").write_text("".join(f"{line}\n" for line in sorted(public)))
        if name == "interrupted-swiss":
            shutil.copy(out / "leaderboard.json", release / f"{name}.finished.json")
            shutil.rmtree(out)
            interrupt([*arguments, "--seed", SEED], out)
        (release / f"{name}.json").write_text(mk("leaderboard", out, "--format=json"))
        (release / f"{name}.replay.txt").write_text(mk("replay", out) + mk("replay", out, 2))
        (out / ".gitignore").unlink()
        shutil.rmtree(out / "logs", ignore_errors=True)
        if name == "published":
            (out / "games.sqlite").unlink()
        else:
            for file in set(out.iterdir()) - {out / "games.sqlite"}:
                file.unlink()


if __name__ == "__main__":
    record(HERE / sys.argv[1])
