"""Repeats one game of a check in this process, where `print` and `breakpoint()` work."""

import os
import sys
from collections.abc import Mapping

from mk_tourney.harness.checkup.trials import Trial
from mk_tourney.harness.play.arena import play_together
from mk_tourney.harness.play.fork_server import HOST_ENVIRONMENT
from mk_tourney.harness.play.mishaps import from_exception
from mk_tourney.harness.play.players import LocalPlayer
from mk_tourney.harness.play.work import BatchResult, BotSpec, GameRow, Limits
from mk_tourney.harness.report import Fault


def take_hosts_hash_seed() -> None:
    """Start this command again if need be: the order of a set of names can decide a move."""
    wanted = HOST_ENVIRONMENT["PYTHONHASHSEED"]
    if os.environ.get("PYTHONHASHSEED") != wanted:
        arguments = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, arguments, os.environ | {"PYTHONHASHSEED": wanted})


def repeat(
    bot: BotSpec, house: Mapping[str, BotSpec], game: tuple[Trial, int], seed: str, limits: Limits
) -> tuple[GameRow, Fault | None]:
    """Return how the game ended, and the bot's fault in it. Nothing confines the bot."""
    trial, number = game
    batch = trial.batch(bot, house, seed, [number])
    players = [LocalPlayer(bot, limits.time, None)]
    players += [LocalPlayer(opponent, limits.time, bytearray()) for opponent in batch.bots[1:]]
    result = BatchResult()
    try:
        play_together(batch, [number], players, result)
    except KeyboardInterrupt as interrupt:  # the way to find an endless loop
        interrupt.add_note("\n" + from_exception(interrupt, bot.source.path).traceback)
        raise
    row = GameRow(*result.rows[0])
    own = [fault for fault in result.faults.get(number, ()) if row.seating[fault.seat] == "0"]
    if own and "BdbQuit" in own[0].message:  # the author has left the debugger
        raise KeyboardInterrupt
    return row, own[0] if own else None
