"""The inside of a host: the process that holds one bot and nothing else."""

import contextlib
import faulthandler
import fcntl
import gc
import json
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from mk_tourney.harness.play import loading, wire
from mk_tourney.harness.play.answerer import questions_in
from mk_tourney.harness.play.lasting import LastingValues
from mk_tourney.harness.play.mishaps import Breakdown
from mk_tourney.harness.play.sandbox import Sandbox
from mk_tourney.harness.sources import BotSource

DUMP_SIGNAL = signal.SIGUSR2  # makes a host write its stack
# When the bot has broken the code around it: the exit code, and the start of a line on why.
HOST_FAILED, LAST_WORDS = 113, "Host failed: "

_LOG, _REQUESTS, _REPLIES, _STACK = 2, 3, 4, 5


def run(pipes: Sequence[int], sandbox: Sandbox | None) -> NoReturn:
    """Serve a worker on its pipes (log, requests, replies, stack) until it hangs up."""
    # Bound now, because the bot may replace them.
    leave, write, length_of = os._exit, os.write, wire.LENGTH.unpack_from
    try:
        _keep_only(pipes)
        read = open(_REQUESTS, "rb", closefd=False).read  # noqa: SIM115

        def receive() -> bytes:
            header = read(4)
            return read(length_of(header)[0]) if header else leave(0)

        def reply(content: bytes) -> None:
            with contextlib.suppress(Exception):
                sys.stdout.flush()
            unsent = wire.frame(content)
            while unsent:
                unsent = unsent[write(_REPLIES, unsent) :]

        orders = json.loads(receive())
        source = BotSource(**orders["source"])
        if sandbox:
            sandbox.confine(source, orders["memory"])
        reply(wire.OK)  # the last word from before the bot's code has run
        try:
            if orders["name"] is None:
                reply(wire.OK + json.dumps(loading.describe(source)).encode())
                leave(0)
            answerer = loading.answerer_for(source, orders["name"], orders["time"])
            reply(wire.OK)
            lasting = LastingValues(source.path)
            while True:
                message = receive()
                if message == wire.WHAT_CHANGED:
                    reply(wire.OK + json.dumps(lasting.changed()).encode())
                    continue
                if message == wire.FORGET:
                    answerer.begin(b"")
                    gc.collect()
                    reply(wire.OK + b"null")
                    continue
                seeds_end = 4 + length_of(message)[0]
                if seeds_end > 4:
                    answerer.begin(message[4:seeds_end])
                reply(wire.OK + answerer.answer(*questions_in(message[seeds_end:])))
        except Breakdown as breakdown:
            reply(wire.BROKEN + json.dumps(breakdown.mishap).encode())
            leave(0)
    except BaseException as error:
        write(_STACK, f"{LAST_WORDS}{error!r}\n".encode(errors="replace"))
    finally:
        leave(HOST_FAILED)


def _keep_only(pipes: Sequence[int]) -> None:
    out_of_the_way = [fcntl.fcntl(pipe, fcntl.F_DUPFD, _STACK + 1) for pipe in pipes]
    for place, pipe in zip((_LOG, _REQUESTS, _REPLIES, _STACK), out_of_the_way, strict=True):
        os.dup2(pipe, place)
    os.dup2(_LOG, 1)
    os.closerange(_STACK + 1, max(*pipes, *out_of_the_way) + 1)
    sys.stdout = open(1, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
    faulthandler.enable(_STACK, all_threads=False)
    faulthandler.register(DUMP_SIGNAL, _STACK, all_threads=False)
