"""Repeats one game of a check in this process, where `print` and `breakpoint()` work."""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace

from mk_tourney.harness.hosts.fork_server import HOST_ENVIRONMENT
from mk_tourney.harness.hosts.python.tracebacks import from_exception
from mk_tourney.harness.hosts.trusted import TrustedPlayer
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.faults import Forfeit
from mk_tourney.harness.records.games import BatchResult, GameRow
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.referee.arena import play_together
from mk_tourney.harness.workflows.check.trials import Trial


def take_hosts_hash_seed() -> None:
    """Start this command again if need be: the order of a set of names can decide a move."""
    wanted = HOST_ENVIRONMENT["PYTHONHASHSEED"]
    if os.environ.get("PYTHONHASHSEED") != wanted:
        arguments = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, arguments, os.environ | {"PYTHONHASHSEED": wanted})


def repeat(
    bot: Entry, house: Mapping[str, Entry], game: tuple[Trial, int], seed: str, limits: Limits
) -> tuple[GameRow, Forfeit | None]:
    """Return how the game ended, and the bot's fault in it. Nothing confines the bot."""
    trial, number = game
    # From the author's own files, where an editor's breakpoints are.
    bot = replace(bot, source=replace(bot.source, path=bot.source.original or bot.source.path))
    batch = trial.batch(bot, house, seed, [number])
    players = [TrustedPlayer(bot, limits.time, None)]
    players += [TrustedPlayer(opponent, limits.time, bytearray()) for opponent in batch.bots[1:]]
    result = BatchResult()
    try:
        play_together(batch, [number], players, result)
    except KeyboardInterrupt as interrupt:  # the way to find an endless loop
        interrupt.add_note("\n" + from_exception(interrupt, bot.source.path).traceback)
        raise
    own = [forfeit for _, index, forfeit in result.forfeits_by_bot() if index == 0]
    return GameRow(*result.rows[0]), own[0] if own else None
