"""What a check found, in words for the bot's author."""

import textwrap
from collections.abc import Iterator
from statistics import NormalDist

from mk_tourney.engine import State
from mk_tourney.harness.checkup import trials
from mk_tourney.harness.checkup.examination import Failure, Findings
from mk_tourney.harness.entries import LoadFailure
from mk_tourney.harness.play.work import Limits
from mk_tourney.harness.publish import wording
from mk_tourney.harness.publish.terminal import wrapped
from mk_tourney.harness.report import Fault
from mk_tourney.harness.text import counted, printable

_MOST_ACTIONS = 40
_MOST_OTHER_FAULTS = 4


def has_passed(found: Findings | LoadFailure) -> bool:
    return isinstance(found, Findings) and not found.failures


def report(found: Findings | LoadFailure, limits: Limits, repeat: str) -> str:
    """Return the whole report. `repeat` is the command that lacks only the game's name."""
    if isinstance(found, LoadFailure):
        parts = [wrapped(f"FAIL: {found.name} cannot play: {found.full_reason}", "  ")]
        return "\n\n".join([*parts, *filter(None, [printable(found.traceback)])])
    parts = [
        wrapped(f"{found.bot.name} ({found.bot.source.origin})"),
        "\n".join(wrapped(text, " " * 11, f"  {name:9}") for name, text in _figures(found, limits)),
        *(wrapped(f"Warning: {what} {advice}", "  ") for what, advice in found.warnings),
    ]
    if found.failures:
        first = found.failures[0]
        parts += [fault_text(first.fault, f"in game {first.game}"), *_other_faults(found)]
        parts += [
            "To repeat just that game in the foreground, where print() and breakpoint() work:\n"
            + printable(f"  {repeat} {first.game}")
        ]
        return "\n\n".join([*parts, wrapped(f"FAIL: {first.fault.message}", "  ")])
    warned = f", with {counted(len(found.warnings), 'warning')}" if found.warnings else ""
    return "\n\n".join([*parts, f"PASS{warned}"])


def summary_line(found: Findings | LoadFailure, width: int) -> str:
    if isinstance(found, LoadFailure):
        name, verdict, facts = found.name, "FAIL", f"cannot play: {found.full_reason}"
    elif found.failures:
        fault = found.failures[0].fault
        name, verdict, facts = found.bot.name, "FAIL", wording.cause(fault.kind, fault.message)
    else:
        name, verdict = found.bot.name, "PASS"
        opponent, (won, games) = list(found.wins.items())[-1]
        facts = (
            f"{won / games:4.0%} against {opponent}, at most {_time(found.longest_game)} a game, "
            f"{_memory(found.peak_memory)}."
        )
        facts += "".join(f" Warning: {warning}" for warning, _ in found.warnings)
    return printable(f"{verdict}  {name:{width}}  {' '.join(facts.split())}")


def fault_text(fault: Fault, where: str) -> str:
    state = State.from_dict(fault.position)
    actions = [str(action).replace(" ", "\N{NO-BREAK SPACE}") for action in state.legal_actions()]
    listed = ", ".join(actions[:_MOST_ACTIONS])
    if len(actions) > _MOST_ACTIONS:
        listed += f", and {len(actions) - _MOST_ACTIONS:,} more"
    legal = textwrap.fill(f"Legal actions: {listed}", 80, subsequent_indent="  ")
    parts = [
        wrapped(f"Fault {where}: {wording.cause(fault.kind, fault.message)}", "  "),
        printable(fault.traceback),
        f"The position, with the bot in seat {fault.seat}:\n{state}",
        legal.replace("\N{NO-BREAK SPACE}", " "),
        f"The same position, for a unit test:\n  {state!r}",
    ]
    return "\n\n".join(filter(None, parts))


def _figures(found: Findings, limits: Limits) -> Iterator[tuple[str, str]]:
    if found.failures:
        yield (
            "Faults",
            f"{len(found.failures):,} in {counted(found.games, 'game')}, so no more were played",
        )
        return
    tables, decisions = len(trials.rule_trials()), len(trials.decision_trials())
    yield (
        "Faults",
        (
            f"none in {counted(found.games, 'game')}: {tables} pairings of table size and rules, "
            f"and all {decisions} kinds of decision"
        ),
    )
    yield (
        "Time",
        (
            f"{_time(found.seconds_a_game)} a game, {_time(found.longest_game)} at most; "
            f"the limit is {limits.time:g} s"
        ),
    )
    yield "Memory", f"{_memory(found.peak_memory)} at most; the limit is {limits.memory:,} MiB"
    yield "Repeats", "yes, under one seed" if found.repeats else "no"
    for at, (opponent, (won, games)) in enumerate(found.wins.items()):
        low, high = _wilson_interval(won, games)
        rate = f"{won / games:.0%} against {opponent} ({low:.0%} to {high:.0%}; {games} games)"
        yield "" if at else "Wins", rate


def _other_faults(found: Findings) -> Iterator[str]:
    def place(failure: Failure) -> tuple[str, str]:
        return failure.fault.kind, failure.fault.traceback

    distinct = list({place(failure): failure for failure in reversed(found.failures)}.values())
    others = [failure for failure in distinct[::-1] if place(failure) != place(found.failures[0])]
    for game, fault in others[:_MOST_OTHER_FAULTS]:
        yield wrapped(f"Also in game {game}: {wording.cause(fault.kind, fault.message)}", "  ")


def _wilson_interval(won: int, games: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    middle = (won + z * z / 2) / (games + z * z)
    reach = z * (won * (games - won) / games + z * z / 4) ** 0.5 / (games + z * z)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.2g} ms"


def _memory(size: int) -> str:
    return f"{size / 2**20:,.0f} MiB" if size >= 2**20 else "under 1 MiB"
