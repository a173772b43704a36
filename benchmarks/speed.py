"""Every speed target, measured in one run on Linux: `make bench`."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks import command, engine_speed
from benchmarks.fields import LIST_BOTS, copies
from mk_tourney.engine import COMPILED, Rules, State

Row = tuple[str, str, str, bool]  # what, the figures, the target, whether it is met


def engine(_: Path) -> Iterator[Row]:
    pig, ours = engine_speed.pig_from_python(), engine_speed.ours_from_python()
    playouts = engine_speed.playouts_a_second(Rules())
    turn = 1 / playouts / engine_speed.turns_a_game(Rules())
    yield "Random playouts, two seats", f"{playouts:,.0f} games/s", "30,000", playouts >= 30_000
    yield _beside("A turn of `playout`, beside a step of `pig`", turn, pig.seconds_a_step, 0.35)
    yield _beside("A random step from Python", ours.seconds_a_step, pig.seconds_a_step, 1)
    copy = engine_speed.seconds_a_call(State(2).copy)
    clone = engine_speed.seconds_a_call(engine_speed.pig_opening().clone)
    yield _beside("`copy`, beside `clone`", copy, clone, 1)


def random_bots(folder: Path) -> Iterator[Row]:
    field = copies(["random"], 4, folder / "field"), "--games", 10_000, "--fresh"
    # The same number of games each, in turns and averaged: a shared machine's speed wanders.
    tries = [
        (
            engine_speed.ours_from_python(games=60_000, tries=1).games_a_second,
            command.run(*field, "--trusted", "--workers=1", out=folder / "out").rate,
            command.run(*field, "--trusted", "--workers=2", out=folder / "out").rate,
            command.run(*field, "--workers=2", out=folder / "out").rate,
        )
        for _ in range(3)
    ]
    bare, one, two, boxed = map(statistics.harmonic_mean, zip(*tries, strict=True))
    yield _rates("`--trusted`, one worker, beside a bare loop", one, bare, 0.7)
    yield _rates("Two workers beside one", two, one, 1.6)
    yield _rates("Sandboxed beside `--trusted`, two workers", boxed, two, 1 / 3)


def list_bots(folder: Path) -> Iterator[Row]:
    field = *LIST_BOTS, "--games", 20_000, "--workers=2"
    trusted = 60 * command.run(*field, "--trusted", out=folder / "trusted").rate
    boxed = 60 * command.run(*field, out=folder / "boxed").rate
    figures = f"{trusted:,.0f} `--trusted`, {boxed:,.0f} sandboxed"
    yield "Games a minute, list bots, two workers", figures, "a million trusted", trusted >= 1e6


def million(folder: Path) -> Iterator[Row]:
    field = copies(LIST_BOTS, 12, folder / "field"), "--trusted", "--max-games=2e6"
    small = command.run(*field, "--games=1516", out=folder / "small", watch_memory=True)
    large = command.run(*field, "--games=15160", out=folder / "large", watch_memory=True)
    yield _growth("A million games beside 100,000: time", large.seconds, small.seconds, "s", 11)
    yield _growth("The same: peak memory", large.memory, small.memory, "MiB", 1.5)
    again = command.run(*field, "--games=15160", out=folder / "large").seconds
    yield "Rating and publishing a million stored games", f"{again:.1f} s", "under 5 s", again < 5


def swiss(folder: Path) -> Iterator[Row]:
    def cost(bots: int) -> command.Cost:
        field = copies(LIST_BOTS, bots, folder / f"field{bots}"), "--format=swiss", "--rounds=7"
        return command.run(*field, out=folder / f"out{bots}", watch_memory=True)

    small, large, largest = cost(30), cost(300), cost(500)
    yield _growth("Sandboxed Swiss, 300 bots beside 30", large.seconds, small.seconds, "s", 13)
    figures = f"{large.memory:,.0f} MiB; {largest.memory:,.0f} MiB"
    fits = max(large.memory, largest.memory) < 4096
    yield "All processes, with 300 bots; with 500", figures, "under 4 GiB", fits


def waiting(folder: Path) -> Iterator[Row]:
    sleeper = Path(__file__).parents[1] / "tests" / "faulty" / "sleeper.py"
    without = command.run(*LIST_BOTS, out=folder / "without").seconds
    delay = command.run(*LIST_BOTS, sleeper, out=folder / "with").seconds - without
    yield "The delay from a bot that always hangs", f"{delay:.0f} s", "under 30 s", delay < 30
    stop = command.seconds_to_stop(out=folder / "stopped")
    yield "From Ctrl-C to exit", f"{stop:.2f} s", "under 2 s", stop < 2
    check = command.seconds_for("check", "cheese")
    yield "`mk-tourney check cheese`", f"{check:.1f} s", "about 10 s", check <= 10
    usage = statistics.median(command.seconds_for("--help") for _ in range(11))
    yield "`mk-tourney --help`", f"{usage:.3f} s", "under 0.2 s", usage < 0.2


PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    part.__name__: part for part in (engine, random_bots, list_bots, million, swiss, waiting)
}


def _beside(what: str, ours: float, pigs: float, most: float) -> Row:
    return _growth(what, 1e6 * ours, 1e6 * pigs, "µs", most)


def _growth(what: str, value: float, base: float, unit: str, most: float) -> Row:
    figures = f"{value:.3g} / {base:.3g} {unit} = {value / base:.2f}"
    return what, figures, f"at most {most:g}", value / base <= most


def _rates(what: str, rate: float, base: float, least: float) -> Row:
    figures = f"{rate:,.0f} / {base:,.0f} games/s = {rate / base:.2f}"
    return what, figures, f"at least {least:.2g}", rate / base >= least


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Print a Markdown table for all parts, or for the named ones. Keep the machine idle."""
    if not COMPILED:
        click.echo("The engine is interpreted, so expect misses.", err=True)
    click.echo("| What | Measured | Target | Met |\n|---|---|---|---|")
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for what, figures, target, is_met in PARTS[part](Path(folder)):
                click.echo(f"| {what} | {figures} | {target} | {'yes' if is_met else 'NO'} |")


if __name__ == "__main__":
    main()
