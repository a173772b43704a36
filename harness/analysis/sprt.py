"""Decide which of two bots is stronger, stopping as soon as the games allow."""

import math
from typing import Literal

Verdict = Literal["first", "second", "level", "undecided"]

DEFAULT_MARGIN = 0.02
DEFAULT_MAX_GAMES = 20_000

_FALSE_WINNER_RATE = 0.05  # between equal bots; half of it falls to each
_MISS_RATE = 0.05  # of calling a bot level when it is better by the whole margin
_WINNER_BOUND = math.log((1 - _MISS_RATE) / (_FALSE_WINNER_RATE / 2))
_LEVEL_BOUND = math.log(_MISS_RATE / (1 - _FALSE_WINNER_RATE / 2))
# Added to the squared deviations, so that a few identical pairs do not pass for certainty.
_PRIOR_SCATTER = 0.5
_Z_95 = 1.96


class DuelTest:
    """A generalised sequential probability ratio test over seat-swapped pairs of games.

    "level" means that the first bot's win rate is within `margin` of a half.

    >>> test = DuelTest()
    >>> while test.verdict is None:
    ...     test.add_pair(0.5)
    >>> test.verdict, test.games
    ('level', 174)
    """

    def __init__(self, margin: float = DEFAULT_MARGIN, max_games: int = DEFAULT_MAX_GAMES) -> None:
        self.margin = margin
        self._max_pairs = max_games // 2
        self._pairs = 0
        self._total = 0.0
        self._squares = 0.0
        self.verdict: Verdict | None = None  # None while the duel should go on

    def add_pair(self, score: float) -> None:
        """Record the first bot's share of two games; a game without a winner counts a half.

        Add pairs in schedule order. Those after the verdict are ignored, so the result does not
        depend on how many were being played at once.
        """
        if self.verdict is None:
            self._pairs += 1
            self._total += score
            self._squares += score * score
            self.verdict = self._judge()

    @property
    def games(self) -> int:
        return 2 * self._pairs

    @property
    def win_rate(self) -> float:
        """The first bot's share of the games; a half before any."""
        return self._total / self._pairs if self._pairs else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the win rate. It makes no allowance for stopping early."""
        if not self._pairs:
            return 0.0, 1.0
        reach = _Z_95 * math.sqrt(self._variance_of_win_rate())
        return max(0.0, self.win_rate - reach), min(1.0, self.win_rate + reach)

    def _variance_of_win_rate(self) -> float:
        # Measured between pairs, so it allows for whatever the shared dice cancel.
        scatter = self._squares - self._total**2 / self._pairs
        return (scatter + _PRIOR_SCATTER) / self._pairs**2

    def _judge(self) -> Verdict | None:
        lead = self.win_rate - 0.5
        log_odds = self.margin * (abs(lead) - self.margin / 2) / self._variance_of_win_rate()
        if log_odds >= _WINNER_BOUND:
            return "first" if lead > 0 else "second"
        if log_odds <= _LEVEL_BOUND:
            return "level"
        return "undecided" if self._pairs >= self._max_pairs else None
