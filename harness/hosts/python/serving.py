"""Answers a worker's messages, inside the host of a Python bot."""

import gc
import json
import multiprocessing.context
import os
import sys
import threading
from collections.abc import Callable

from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.player import NeedsSingleGames
from mk_tourney.harness.hosts.python import loading
from mk_tourney.harness.hosts.python.answerer import questions_in
from mk_tourney.harness.hosts.python.global_variables import GlobalVariables
from mk_tourney.harness.hosts.python.hints import CONFINED
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.faults import FaultError
from mk_tourney.harness.records.parameter import Values


def serve(
    source: Source,
    bot: str | None,
    values: Values,
    time_limit: float,
    receive: Callable[[], bytes],
    reply: Callable[[bytes], None],
) -> None:
    if os.environ.get(CONFINED):
        # So that a pool of processes fails where the sandbox can say why.
        multiprocessing.set_start_method("fork", force=True)
        # These would need /dev/shm. With no other process, a thread's lock does as well.
        for name in "Lock", "RLock", "Semaphore", "BoundedSemaphore":
            setattr(
                multiprocessing.context.BaseContext, name, staticmethod(getattr(threading, name))
            )
    sys.breakpointhook = lambda *_, **__: None  # there is no terminal here
    try:
        if bot is None:
            return reply(wire.OK + json.dumps(loading.describe(source)).encode())
        answerer = loading.answerer_for(source, bot, values, time_limit, has_process=True)
        reply(wire.OK)
        variables = GlobalVariables(source.path)
        while True:
            message = receive()
            if message == wire.WHAT_CHANGED:
                reply(wire.OK + json.dumps(variables.changed()).encode())
            elif message == wire.FORGET:
                answerer.begin(b"")
                gc.collect()
                reply(wire.OK + b"[]")
            else:
                seeds_end = 4 + wire.LENGTH.unpack_from(message)[0]
                if seeds_end > 4:
                    answerer.begin(message[4:seeds_end])
                codes, *more = answerer.answer(*questions_in(message[seeds_end:]))
                reply(wire.OK + codes + (json.dumps(more).encode() if any(more) else b""))
    except NeedsSingleGames:
        reply(wire.SINGLY)
    except FaultError as error:
        reply(wire.FAULT + json.dumps(error.fault).encode())
