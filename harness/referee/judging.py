"""Judges a bot's answers: legal ones are taken, and each other one forfeits its game."""

import contextlib

from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.engine import Action, State, notation
from mk_tourney.engine.refusals import explain
from mk_tourney.harness.hosts.player import NO_ACTION, Answers
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.faults import Fault, FaultKind
from mk_tourney.harness.referee.referee import Referee


def judge(referee: Referee, bot: Entry, answers: Answers) -> None:
    admitted = list(answers.faults)
    for slot, code in referee.take_answers(answers.codes):
        is_admitted = code == NO_ACTION and admitted
        fault = admitted.pop(0) if is_admitted else _illegal(referee.state(slot), code)
        penalise(referee, slot, bot, fault)


def penalise(referee: Referee, slot: int, bot: Entry, fault: Fault) -> None:
    traceback = fault.traceback or _place(bot, referee.state(slot))
    referee.forfeit(slot, fault._replace(traceback=traceback))


def _illegal(state: State, code: int) -> Fault:
    with contextlib.suppress(ValueError, IndexError):
        text = notation.write(code)
        if notation.read(text) == code:
            return Fault(FaultKind.ILLEGAL, explain(state, Action.parse(text)))
    return Fault(FaultKind.ILLEGAL, "its answer is not an action at all")


def _place(bot: Entry, state: State) -> str:
    """A wrong answer or a sudden exit leaves no stack, so point at the method that was asked."""
    for method in QUESTIONS[state.decision].method, "decide":
        if method in bot.methods:
            file, line = bot.methods[method]
            return f'  File "{file}", line {line}, in {method}'
    return ""
