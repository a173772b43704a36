"""The bot's side of play: it turns the referee's questions into calls of `decide`."""

import bdb
from time import process_time
from typing import Any

import mk_tourney.engine.encoding as encoding
import mk_tourney.engine.game_setup as game_setup
import mk_tourney.engine.state as states
from mk_tourney.bots.bot import Bot, latest_note, seated
from mk_tourney.engine.actions import Action
from mk_tourney.engine.state import State
from mk_tourney.harness.hosts.player import NO_ACTION, Answers, NeedsSingleGames
from mk_tourney.harness.hosts.python import global_random
from mk_tourney.harness.hosts.python.tracebacks import debug, from_exception, is_shortage
from mk_tourney.harness.records.faults import Fault, FaultError, FaultKind
from mk_tourney.harness.records.limits import LONGEST_NOTE


class Answerer:
    """Holds one instance of a bot for each game in play.

    In the `foreground`, Ctrl-C and leaving the debugger are the user's doing, not the bot's.
    """

    def __init__(
        self,
        bot_class: type[Bot],
        root: str,
        time_limit: float,
        uses_global_random: bool,
        foreground: bool = False,
    ) -> None:
        self._bot_class = bot_class
        self._root = root
        self._time_limit = time_limit
        self._uses_global_random = uses_global_random
        self._foreground = foreground
        self._clock = self.time_left
        self.begin(b"")

    def begin(self, seeds: bytes) -> None:
        """Drop the games in play, and expect one new game for each 8 bytes of seeds."""
        self._seeds = seeds
        latest_note.clear()
        self._deciders: list[Any] = [None] * (len(seeds) // 8)
        self._decisions: list[int] = [0] * len(self._deciders)
        self._in_step = len(self._deciders) > 1
        self._reseeds = self._uses_global_random or not self._in_step
        self._wants_own_clock = False
        self._used = self._woke = 0.0

    def time_left(self) -> float:
        if self._in_step:
            self._wants_own_clock = True  # in case the bot swallows the exception
            raise NeedsSingleGames
        return max(0.0, self._time_limit - self._used - (process_time() - self._woke))

    def answer(self, slots: list[int], questions: list[State]) -> Answers:
        answers = bytearray(4 * len(slots))
        out: Any = answers
        faults: list[Fault] = []
        notes = []
        if not self._in_step:
            self._woke = process_time()
        elif not self._reseeds:
            global_random.were_used()
        for at in range(len(answers) // 4):
            code = self._decide(slots[at], questions[at], faults)
            if latest_note:
                notes.append((at, latest_note.pop()[:LONGEST_NOTE]))
            for place in range(4):
                out[4 * at + place] = code >> 8 * place & 255
        if not self._in_step:
            self._used += process_time() - self._woke
        elif not self._reseeds and global_random.were_used():
            raise NeedsSingleGames
        return Answers(bytes(answers), faults, notes)

    def _decide(self, slot: int, state: State, faults: list[Fault]) -> int:
        fault = None
        answer: object = None
        try:
            if self._reseeds:
                self._decisions[slot] += 1
                global_random.reseed(self._seed(slot) + (self._decisions[slot] << 64))
            if self._deciders[slot] is None:
                bot = seated(self._bot_class, state.active, self._seed(slot), self._clock)
                self._deciders[slot] = bot.decide
            answer = self._deciders[slot](state)
        except BaseException as error:
            if self._foreground and isinstance(error, KeyboardInterrupt | bdb.BdbQuit):
                raise KeyboardInterrupt().with_traceback(error.__traceback__) from None
            if self._foreground:
                debug(error)
            if self._in_step and is_shortage(error):
                raise NeedsSingleGames from None
            self._deciders[slot] = None  # frees the memory that describing the error may need
            fault = from_exception(error, self._root)
        if self._wants_own_clock:
            raise NeedsSingleGames
        if fault is None and type(answer) is Action:
            action: Action = answer
            return action._code
        fault = fault or _not_an_action(answer)
        if fault.kind.is_severe:
            raise FaultError(fault)
        faults.append(fault)
        return NO_ACTION

    def _seed(self, slot: int) -> int:
        return int.from_bytes(self._seeds[8 * slot : 8 * slot + 8], "little")


def questions_in(request: bytes) -> tuple[list[int], list[State]]:
    """Return the slots and the states of `Questions.encoded`."""
    data: Any = request
    if len(request) < 5:
        raise ValueError("a request holds at least one record")
    size = game_setup.for_options(data[3], data[4]).encoded_size
    slots, questions = [], []
    for record in range(len(request) // (size + 2)):
        at = record * (size + 2)
        slots.append(data[at] | data[at + 1] << 8)
        questions.append(states.wrap(encoding.read(data, at + 2, size)))
    return slots, questions


def _not_an_action(answer: object) -> Fault:
    plain = type(answer) in (str, bool, float, type(None)) or (
        type(answer) is int and answer.bit_length() < 64
    )
    shown = repr(answer)[:80] if plain else f"a {type(answer).__name__}"
    hint = f"; try Action.parse({shown})" if type(answer) is str else ""
    return Fault(FaultKind.WRONG_TYPE, f"decide must return an Action, not {shown}{hint}")
