"""What slow bots, large fields, programs and searches cost: `python -m benchmarks.entries`."""

import tempfile
from pathlib import Path

import click

from benchmarks import command
from benchmarks.fields import LIST_BOTS, copies

_THINKER = """\
import time

from mk_tourney.bots import Bot, ShoppingList

PLAN = ShoppingList(("convenience_store", 4), ("bakery", 4))


class Thinker(Bot):
    def __init__(self):
        end = time.process_time() + {seconds}
        while time.process_time() < end:
            pass

    def choose_build(self, state):
        return state.next_purchase(PLAN)
"""
_SECONDS_A_GAME = 0.1
_TRIVIAL_C = """\
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    long decisions = 0;
    while (fgets(line, sizeof line, stdin)) {
        char *end = strchr(strstr(line, "\\"legal\\":["), ']');
        end[-1] = 0;
        puts(strrchr(line, '"') + 1);
        fflush(stdout);
        if (++decisions % 1000 == 0) fputc('.', stderr);
    }
}
"""


def thinkers(folder: Path) -> str:
    for number in range(8):
        (folder / f"bot{number}.py").write_text(_THINKER.format(seconds=_SECONDS_A_GAME))
    cost = command.run(folder, "--games=30", out=folder / "out")
    share = 2 * cost.games * _SECONDS_A_GAME / cost.cpu
    return f"The bots' share of all CPU time, eight that think 0.1 s a game: {share:.0%}"


def large_field(folder: Path) -> str:
    small, large = (
        command.run(
            copies(LIST_BOTS, bots, folder / f"field{bots}"),
            "--max-games=20000",
            out=folder / f"out{bots}",
        ).cpu
        for bots in (30, 300)
    )
    return (
        f"CPU time of 20,000 games, 300 bots beside 30: {large:.1f} / {small:.1f} s = "
        f"{large / small:.1f}"
    )


def program(folder: Path) -> str:
    for name in "one", "other":
        (folder / name).mkdir()
        (folder / name / "bot.c").write_text(_TRIVIAL_C)
        toml = 'build = ["cc", "-O2", "-o", "bot", "bot.c"]\ncommand = ["./bot"]\n'
        (folder / name / "bot.toml").write_text(toml)
    cost = command.run(folder, "--games=20000", "--workers=1", out=folder / "out")
    logs = [log.read_text().partition("\n")[2] for log in (folder / "out" / "logs").iterdir()]
    decisions = 1000 * "".join(logs).count(".")
    return (
        f"A decision of a trivial C bot: {1e6 * cost.seconds / decisions:.1f} µs, "
        f"{1e6 * cost.cpu / decisions:.1f} µs of CPU time"
    )


def search(folder: Path) -> str:
    field = copies(LIST_BOTS, 12, folder / "field"), "--trusted", "--max-games=2e6", "--games=15160"
    command.run(*field, out=folder / "out")
    filters = "--bot=cheese_1 --lost", "--faults", "--sort=length", "--sort=upset"
    slowest = max(
        command.seconds_for("games", str(folder / "out"), *flags.split()) for flags in filters
    )
    return f"The slowest of four searches of a million games: {slowest:.2f} s"


def verify(folder: Path) -> str:
    games = command.run(*LIST_BOTS, "--trusted", "--games=10000", out=folder / "out").games
    return f"`verify`: {games / command.seconds_for('verify', str(folder / 'out')):,.0f} games/s"


PARTS = {part.__name__: part for part in (thinkers, large_field, program, search, verify)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Print a line for all parts, or for the named ones. Keep the machine idle."""
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            click.echo(PARTS[part](Path(folder)))


if __name__ == "__main__":
    main()
