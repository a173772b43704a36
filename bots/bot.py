"""The class that every bot derives from."""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import ClassVar

from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.engine import Action, State

DEFAULT_TIME_LIMIT = 2.0  # CPU seconds a game
latest_note: list[str] = []  # for the harness to take, after a decision


class Bot:
    """A Machi Koro player. Each game and seat gets a new instance.

    Override `choose_build`, and any other `choose_` method whose default you can beat; or
    override `decide` to answer every kind of decision in one place. A bot is asked only when it
    has a real choice, and `state` is its own copy, to change as it likes.
    """

    name: ClassVar[str] = "bot"  # the harness replaces this when it loads the bot
    """The name on leaderboards. Left out, it is the name of the file."""

    seat: int = 0
    """The seat that this instance plays, from 0."""

    _rng_seed: int = 0
    _clock: Callable[[], float] | None = None

    @cached_property  # seeding is slow, and most bots never draw
    def rng(self) -> Random:
        """This game's own random numbers. Draw from these, and a seed repeats your games."""
        return Random(self._rng_seed)

    @property
    def time_left(self) -> float:
        """The CPU seconds that this bot may still use in this game."""
        return DEFAULT_TIME_LIMIT if self._clock is None else self._clock()

    def note(self, text: object) -> None:
        """Attach a short text to this decision, such as a score or a plan. Replays show it."""
        latest_note[:] = [str(text)]

    def decide(self, state: State) -> Action:
        """Return one of `state.legal_actions()`. By default, ask the fitting `choose_` method."""
        return QUESTIONS[state.decision].ask(self, state)

    def choose_build(self, state: State) -> str | None:
        """Return the card or landmark to build, or None. Default: the dearest landmark."""
        item: str | None = state.suggested_action().arguments[0]
        return item

    def choose_dice(self, state: State) -> int:
        """Return how many dice to roll, 1 or 2. Default: the higher expected income."""
        return 2 if state.expected_income(2) > state.expected_income(1) else 1

    def choose_reroll(self, state: State) -> bool:
        """Say whether to roll `state.dice` again. Default: if they bring less than average."""
        return state.suggested_action().verb == "reroll"

    def choose_target(self, state: State) -> int:
        """Return the seat that pays the TV Station. Default: the richest."""
        return int(state.suggested_action().arguments[0])

    def choose_swap(self, state: State) -> tuple[str, int, str] | None:
        """Return (my card, their seat, their card), or None to decline the Business Center.

        Default: the least useful card for the most useful one.
        """
        swap = state.suggested_action().arguments
        return None if swap[0] is None else (swap[0], swap[1], swap[2])

    def choose_plus_two(self, state: State) -> bool:
        """Say whether the Harbor adds 2 to `state.total`. Default: if that brings more."""
        return bool(state.suggested_action().arguments[0])

    def choose_demolition(self, state: State) -> str:
        """Return the landmark to lose to the Demolition Company. Default: the cheapest."""
        return str(state.suggested_action().arguments[0])

    def choose_gift(self, state: State) -> tuple[str, int]:
        """Return (my card, their seat) for the Moving Company.

        Default: the least useful card, to the opponent with the fewest landmarks.
        """
        card, seat = state.suggested_action().arguments
        return card, seat

    def choose_renovation(self, state: State) -> str:
        """Return the kind that the Renovation Company closes.

        Default: one that opponents have and this town lacks.
        """
        return str(state.suggested_action().arguments[0])

    def choose_exhibit(self, state: State) -> str | None:
        """Return the kind that the Exhibit Hall activates, or None to keep the hall.

        Default: the kind that pays most, if that is more than the hall costs.
        """
        kind: str | None = state.suggested_action().arguments[0]
        return kind

    def choose_invest(self, state: State) -> bool:
        """Say whether to put a coin on the Tech Startup. Default: up to 5, with a Train Station."""
        return bool(state.suggested_action().arguments[0])


def seated(
    bot_class: type[Bot], seat: int, rng_seed: int, clock: Callable[[], float] | None = None
) -> Bot:
    """Return a new instance whose `seat` and `rng` are set before its own `__init__` runs."""
    bot = bot_class.__new__(bot_class)
    # Straight into __dict__, so that a frozen dataclass can be a bot too.
    attributes = bot.__dict__
    attributes["seat"], attributes["_rng_seed"], attributes["_clock"] = seat, rng_seed, clock
    bot_class.__init__(bot)
    return bot
