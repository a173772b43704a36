"""A review in words. A point is a hundredth of a win."""

import itertools
import shlex
from pathlib import Path

from mk_tourney.harness.analysis.decisions import Decision
from mk_tourney.harness.analysis.habits import habits
from mk_tourney.harness.analysis.moves import item_name
from mk_tourney.harness.analysis.review import Review
from mk_tourney.harness.publish.columns import fitted_columns, wrapped
from mk_tourney.harness.records.text import counted, printable

_HABITS = 6
_LEAST_LOSS = 0.0005  # a game: less would print as 0.0 points
_LEAST_COINS = 0.3  # a game: cards that bring less are left out


CAUTION = (
    "This is the evaluator's opinion, which can be wrong, most of all about a plan that it has "
    "never seen. Test each change with `mk-tourney duel`."
)


def review_text(review: Review, folder: Path) -> str:
    lines = [
        wrapped(line, "     ", f"  {rank}. ")
        for rank, line in enumerate(costliest_habits(review), 1)
    ]
    parts = [
        wrapped(summary(review)),
        "\n".join(["Its costliest habits:", *lines]) if lines else "",
        fitted_columns(
            ["Coins a game from", review.bot, "The winner"], income(review), text_columns=[0]
        ),
        _worst_moves(review, folder),
        wrapped(CAUTION),
    ]
    return "\n\n".join(filter(None, parts))


def summary(review: Review) -> str:
    games = review.games
    lacking = f" Version 0.1 stored {review.without_moves:,} more without their moves."
    return (
        f"{review.bot} won {review.wins / games:.1%} of the {counted(games, 'game')} reviewed. Its "
        f"choices threw away {_points(review.loss / games)} of win chance a game, and a rival's "
        f"{_points(review.rivals_loss / games)}.{lacking * bool(review.without_moves)}"
    )


def costliest_habits(review: Review) -> list[str]:
    costliest = itertools.islice(habits(mistake for mistake, _ in review.mistakes), _HABITS)
    return [
        f"{words}: {counted(times, 'time')}, {_points(loss / review.games)} a game"
        for words, times, loss in costliest
        if loss / review.games >= _LEAST_LOSS
    ]


def income(review: Review) -> list[list[str]]:
    """Return a row for each card: the bot's coins from it in a game, and the winner's."""
    coins = {
        cause: (
            review.income[cause] / review.games,
            review.winners_income[cause] / max(1, review.decided_games),
        )
        for cause in review.income
    }
    rows = [
        [item_name(cause), f"{own:.1f}", f"{winners:.1f}"]
        for cause, (own, winners) in sorted(coins.items(), key=lambda item: -max(item[1]))
        if max(own, winners) >= _LEAST_COINS
    ]
    rows.append(
        ["In all", *(f"{sum(pair[side] for pair in coins.values()):.1f}" for side in (0, 1))]
    )
    return rows


def mistake_text(decision: Decision) -> str:
    state = decision.before
    return (
        f"Turn {state.turn}, with {counted(state.me.coins, 'coin')}: `{decision.action}` threw "
        f"away {_points(decision.loss)}. Better was `{decision.best}`."
    )


def _worst_moves(review: Review, folder: Path) -> str:
    lines = []
    for decision, game in review.worst_moves:
        command = shlex.join(
            ["mk-tourney", "replay", str(folder), game, "--move", str(decision.move)]
        )
        lines += [wrapped(mistake_text(decision), "  ", "  "), printable(f"    {command}")]
    keep = "Add `--save position.json` to keep one, for `mk-tourney ask` or a unit test."
    return "\n".join(["Its worst moves:", *lines, keep]) if lines else ""


def _points(chance: float) -> str:
    return f"{100 * chance:.1f} points"
