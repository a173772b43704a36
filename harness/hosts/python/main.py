"""The inside of a host: the process that holds one bot and nothing else."""

import contextlib
import errno
import faulthandler
import fcntl
import gc
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.player import NeedsSingleGames
from mk_tourney.harness.hosts.python import loading
from mk_tourney.harness.hosts.python.answerer import questions_in
from mk_tourney.harness.hosts.python.global_variables import GlobalVariables
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.faults import FaultError
from mk_tourney.harness.sandbox.confine import Sandbox

DUMP_SIGNAL = signal.SIGUSR2  # makes a host write its stack
HOST_FAILED, PIPES_CLOSED = 113, 114  # exit codes, for a bot that has broken the code around it

_LOG, _REQUESTS, _REPLIES, _STACK = 2, 3, 4, 5


def run(pipes: Sequence[int], sandbox: Sandbox | None) -> NoReturn:
    """Serve a worker on its pipes (log, requests, replies, stack) until it hangs up."""
    # Bound now, because the bot may replace them.
    leave, write, length_of = os._exit, os.write, wire.LENGTH.unpack_from
    exit_code = PIPES_CLOSED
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
        source = Source(**orders["source"])
        if sandbox:
            sandbox.confine(Path(source.path) if source.path else None, orders["memory"])
        reply(wire.OK)  # the last word from before the bot's code has run
        try:
            if orders["name"] is None:
                reply(wire.OK + json.dumps(loading.describe(source)).encode())
                leave(0)
            answerer = loading.answerer_for(source, orders["name"], orders["time"])
            reply(wire.OK)
            variables = GlobalVariables(source.path)
            while True:
                message = receive()
                if message == wire.WHAT_CHANGED:
                    reply(wire.OK + json.dumps(variables.changed()).encode())
                    continue
                if message == wire.FORGET:
                    answerer.begin(b"")
                    gc.collect()
                    reply(wire.OK + b"[]")
                    continue
                seeds_end = 4 + length_of(message)[0]
                if seeds_end > 4:
                    answerer.begin(message[4:seeds_end])
                codes, faults = answerer.answer(*questions_in(message[seeds_end:]))
                reply(wire.OK + codes + (json.dumps(faults).encode() if faults else b""))
        except NeedsSingleGames:
            reply(wire.SINGLY)
            leave(0)
        except FaultError as error:
            reply(wire.FAULT + json.dumps(error.fault).encode())
            leave(0)
    except BaseException as error:
        if error.args[:1] != (errno.EBADF,):
            write(_STACK, f"{error!r}\n".encode(errors="replace"))
            exit_code = HOST_FAILED
    finally:
        leave(exit_code)


def _keep_only(pipes: Sequence[int]) -> None:
    out_of_the_way = [fcntl.fcntl(pipe, fcntl.F_DUPFD, _STACK + 1) for pipe in pipes]
    for place, pipe in zip((_LOG, _REQUESTS, _REPLIES, _STACK), out_of_the_way, strict=True):
        os.dup2(pipe, place)
    os.dup2(_LOG, 1)
    os.closerange(_STACK + 1, max(*pipes, *out_of_the_way) + 1)
    sys.stdout = open(1, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
    faulthandler.enable(_STACK, all_threads=False)
    faulthandler.register(DUMP_SIGNAL, _STACK, all_threads=False)
