"""Judges a bot's reply: legal answers are taken, and each other one forfeits its game."""

import contextlib

from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.engine import Action, State, notation
from mk_tourney.engine.refusals import explain
from mk_tourney.harness.play import wire
from mk_tourney.harness.play.answerer import NO_ACTION
from mk_tourney.harness.play.mishaps import Mishap
from mk_tourney.harness.play.referee import Referee
from mk_tourney.harness.play.work import MILD_FAULTS, BotSpec


def judge(referee: Referee, index: int, bot: BotSpec, reply: bytes) -> None:
    """Pass a reply to the referee. A garbled one raises Breakdown before any of it is taken."""
    size = 4 * referee.asked(index)
    if len(reply) < size:
        raise wire.garbled("its reply is too short")
    claimed = _claimed_mishaps(reply[size:]) if len(reply) > size else []
    for slot, code in referee.take_answers(index, reply[:size]):
        is_claimed = code == NO_ACTION and claimed
        mishap = claimed.pop(0) if is_claimed else _illegal(referee.state(slot), code)
        penalise(referee, slot, bot, mishap)


def penalise(referee: Referee, slot: int, bot: BotSpec, mishap: Mishap) -> None:
    traceback = mishap.traceback or _place(bot, referee.state(slot))
    referee.forfeit(slot, mishap.kind, mishap.message, traceback)


def _claimed_mishaps(notes: bytes) -> list[Mishap]:
    claims = wire.read_json(notes)
    if not isinstance(claims, list):
        raise wire.garbled("its reply is malformed")
    return [wire.read_mishap(claim, MILD_FAULTS) for claim in claims]


def _illegal(state: State, code: int) -> Mishap:
    with contextlib.suppress(ValueError, IndexError):
        text = notation.write(code)
        if notation.read(text) == code:
            return Mishap("illegal", explain(state, Action.parse(text)))
    return Mishap("illegal", "its answer is not an action at all")


def _place(bot: BotSpec, state: State) -> str:
    """A wrong answer or a sudden exit leaves no stack, so point at the method that was asked."""
    place = bot.methods.get(QUESTIONS[state.decision].method) or bot.methods.get("decide")
    return f"  {place}" if place else ""
