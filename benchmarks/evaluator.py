"""How true and how fast the evaluator is: `python -m benchmarks.evaluator`.

Every game here is on dice of its own, so training saw none of them.
"""

import time
from collections.abc import Iterator, Sequence
from importlib import import_module
from random import Random
from typing import NamedTuple

import click
import numpy as np
from tabulate import tabulate

from mk_tourney.bots import Action, Rules, State, batch_win_chances
from mk_tourney.bots.bot import seated
from mk_tourney.bots.evaluator.luck import game_luck
from mk_tourney.engine import TURN_LIMIT
from mk_tourney.engine.rules import EXPANSIONS

Row = dict[str, str]

FIELD = ("champion", "champion_1", "greedy", "store_rush", "cheese", "gambler", "restaurants")
EVERYTHING = Rules(EXPANSIONS, "five_five_two")
EDITIONS = (
    (2, Rules()),
    (4, Rules()),
    (3, Rules(market="ten_piles")),
    (2, Rules(["harbor"], "ten_piles")),
    (5, EVERYTHING),
)
TABLES = (
    (("champion", "champion_1"), Rules()),
    (("greedy", "store_rush"), Rules()),
    (("furniture", "raider"), Rules()),
    (("store_rush", "cheese"), Rules()),
    (("blue_spread", "restaurants"), Rules()),
    (("champion", "greedy"), Rules()),
    (("champion", "greedy", "store_rush", "cheese"), Rules()),
    (("champion", "champion_1"), Rules(market="ten_piles")),
    (("champion", "champion_1"), EVERYTHING),
)


class Game(NamedTuple):
    moves: list[Action]
    positions: list[State]  # a sample, from every kind of step
    winner: int | None


def play(names: Sequence[str], rules: Rules, rng: Random) -> Game:
    modules = [import_module(f"mk_tourney.bots.house.{name}") for name in names]
    classes = [getattr(m, n.title().replace("_", "")) for m, n in zip(modules, names, strict=True)]
    bots = [seated(bot, seat, rng.getrandbits(32)) for seat, bot in enumerate(classes)]
    state, moves, positions = State(len(names), rules), [], []
    while not state.is_over and state.turn <= TURN_LIMIT:
        if rng.random() < 0.1:
            positions.append(state.copy())
        legal = state.legal_actions()
        if state.is_chance:
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            moves.append(rng.choices(outcomes, odds)[0])
        else:
            moves.append(bots[state.active].decide(state.copy()) if len(legal) > 1 else legal[0])
        state.apply(moves[-1])
    return Game(moves, positions, state.winner)


def calibration(games: int) -> Iterator[Row]:
    """Sort the forecasts into fifths of the scale, and compare each with how often it came true."""
    for seats, rules in EDITIONS:
        rng = Random(f"calibration {seats} {rules}")
        played = [play(rng.choices(FIELD, k=seats), rules, rng) for _ in range(games)]
        positions = [position for game in played for position in game.positions]
        began = time.process_time()
        said = np.array(batch_win_chances(positions))
        seconds = time.process_time() - began
        won = np.array([np.arange(seats) == g.winner for g in played for _ in g.positions])
        row = {"Game": f"{seats} seats, {_edition(rules)}"}
        for fifth in range(5):
            inside = np.minimum(said * 5 // 1, 4) == fifth
            band = f"{20 * fifth} to {20 * fifth + 20}%"
            row[band] = f"{100 * said[inside].mean():.0f}, {100 * won[inside].mean():.0f}"
        yield row | {"µs a position": f"{1e6 * seconds / len(positions):.0f}"}


def pricing(games: int) -> Iterator[Row]:
    """Games needed are in proportion to a score's variance. Here, of won against won less luck."""
    for names, rules in TABLES:
        rng, seats = Random(f"pricing {names} {rules}"), len(names)
        places = [number % seats for number in range(games)]
        played = [play([*names[-at:], *names[:-at]], rules, rng) for at in places]
        began = time.process_time()
        lucks = [game_luck(seats, rules, game.moves) for game in played]
        seconds = time.process_time() - began
        won = np.array([game.winner == at for game, at in zip(played, places, strict=True)])
        score = won - np.array([luck[at] for luck, at in zip(lucks, places, strict=True)])
        yield {
            "Table": f"{', '.join(names)} ({_edition(rules)})",
            "First bot wins": f"{won.mean():.1%} ±{196 * won.std() / games**0.5:.1f}",
            "Less its luck": f"{score.mean():.1%} ±{196 * score.std() / games**0.5:.1f}",
            "Times fewer games": f"{won.var() / score.var():.1f}",
            "ms a game": f"{1000 * seconds / games:.2f}",
        }


def _edition(rules: Rules) -> str:
    return ", ".join([*rules.expansions, rules.market])


@click.command()
@click.option("--games", type=click.IntRange(min=100), default=2000, help="For each row.")
def main(games: int) -> None:
    """Print the calibration of `win_chances`, and what taking the luck out gains and costs."""
    for part in calibration, pricing:
        click.echo(tabulate(part(games), "keys", tablefmt="github", disable_numparse=True) + "\n")


if __name__ == "__main__":
    main()
