"""The champion's three networks, and the loop that trains one."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from random import Random

import click
import numpy as np

from mk_tourney.bots import Rules
from mk_tourney.bots.house.champion.features import Features
from mk_tourney.bots.house.champion.network import Network
from training.descent import Soap, gradient, random_weights
from training.selfplay import Arena, Lesson

CHAMPION_FOLDER = Path(__file__).parents[1] / "bots" / "house" / "champion"
GAMES_IN_STEP = 256
TURNS_A_ROUND = 16
BATCH = 1024
RATE = 0.004
WARM_UP_ROUNDS = 5


@dataclass(frozen=True)
class Course:
    """How one network is trained. Rounds go through the tables in turn."""

    tables: Sequence[tuple[int, Sequence[Rules]]]  # seats, and the rules to draw from
    rounds: int
    layers: tuple[int, int, int] = (96, 64, 32)


def _base_game(full: int, ten_piles: int, five_five_two: int) -> list[Rules]:
    markets = ["full"] * full + ["ten_piles"] * ten_piles + ["five_five_two"] * five_five_two
    return [Rules(market=market) for market in markets]


_EXPANDED = [
    Rules(expansions=expansions, market=market)
    for expansions, market in product(
        (["harbor"], ["millionaires_row"], ["harbor", "millionaires_row"]),
        ("full", "ten_piles", "five_five_two"),
    )
]
COURSES = {  # longest first, so that two workers finish together
    "more_seats": Course(
        [(4, _base_game(8, 1, 1)), (3, _base_game(4, 5, 1)), (4, _base_game(8, 1, 1))], 3600
    ),
    "two_seats": Course([(2, _base_game(8, 1, 1))], 2800),
    "expansions": Course([(seats, _EXPANDED) for seats in (2, 4, 3, 2, 5, 3)], 1000),
}


def train(name: str, course: Course, seed: int, folder: Path) -> None:
    rng = np.random.default_rng(Random(f"{name} {seed}").getrandbits(64))
    features = Features(name == "expansions", np.float32)
    network = Network(random_weights(features.size, course.layers, rng), features)
    optimisers = [Soap(matrix) for matrix in network.weights]
    arenas = [
        Arena(seats, rule_sets, GAMES_IN_STEP, f"{name} {seed} {number}")
        for number, (seats, rule_sets) in enumerate(course.tables)
    ]
    for done in range(course.rounds):
        rate = RATE * min((done + 1) / WARM_UP_ROUNDS, 1 - done / course.rounds)
        tables, me, targets = arenas[done % len(arenas)].play(network, TURNS_A_ROUND)
        for batch in rng.permutation(len(tables)).reshape(-1, BATCH):
            slopes = gradient(network, Lesson(tables[batch], me[batch], targets[:, batch]))
            for optimiser, slope in zip(optimisers, slopes, strict=True):
                optimiser.step(slope, rate)
        if (done + 1) % 200 == 0 or done + 1 == course.rounds:
            games = sum(arena.finished for arena in arenas)
            click.echo(f"{name}: round {done + 1} of {course.rounds}, {games:,} games", err=True)
    unfinished = folder / f"{name}.part.npz"
    np.savez(unfinished, allow_pickle=False, **network.weights._asdict())
    unfinished.replace(folder / f"{name}.npz")


@click.command()
@click.argument("networks", nargs=-1, type=click.Choice(list(COURSES)))
@click.option("--seed", default=1, show_default=True)
@click.option("--rounds", type=click.IntRange(min=1), help="Train each network this long instead.")
@click.option("--workers", type=click.IntRange(min=1), default=2, show_default=True)
@click.option(
    "--out",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    default=CHAMPION_FOLDER,
    help="The folder for the weights.  [default: the champion's]",
)
def main(networks: Sequence[str], seed: int, rounds: int | None, workers: int, out: Path) -> None:
    """Train the champion's networks, or only the named ones, each in a process of its own."""
    with ProcessPoolExecutor(workers) as pool:
        jobs = [
            pool.submit(train, name, replace(course, rounds=rounds or course.rounds), seed, out)
            for name, course in COURSES.items()
            if name in networks or not networks
        ]
        for job in jobs:
            job.result()
