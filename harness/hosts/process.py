"""A host seen from outside: pipes that never block, and a watch on what it uses."""

import contextlib
import dataclasses
import json
import os
import select
import signal
import time

from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.hosts.player import NeedsSingleGames, overtime
from mk_tourney.harness.hosts.python import main
from mk_tourney.harness.hosts.python.tracebacks import from_stack_dump
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.faults import Fault, FaultError, FaultKind
from mk_tourney.harness.records.limits import BLOCKED_LIMIT, LOAD_LIMIT, LOG_LIMIT, MAX_THREADS
from mk_tourney.harness.sandbox.usage import Usage

_LOOK_EVERY = 0.02  # seconds
_LAST_BREATH = 0.25  # seconds for a host to write its stack, or to finish exiting
_CHUNK = 1 << 16
_MAX_DESCRIPTION_BYTES = 4 << 20


class HostProcess:
    """Once a method has raised FaultError or NeedsSingleGames, the host is dead."""

    def __init__(self, launcher: Launcher, source: Source, log: bytearray) -> None:
        self._launcher = launcher
        self._source = source
        self._log = log
        with contextlib.ExitStack() as our_ends, contextlib.ExitStack() as their_ends:
            self._output, log_end = _pipe(our_ends, their_ends)
            requests_end, self._requests = _pipe(their_ends, our_ends)
            self._replies, replies_end = _pipe(our_ends, their_ends)
            self._stack, stack_end = _pipe(our_ends, their_ends)
            self._pid = launcher.start_host((log_end, requests_end, replies_end, stack_end))
            self._pipes: contextlib.ExitStack | None = our_ends.pop_all()
        for pipe in self._output, self._requests, self._replies, self._stack:
            os.set_blocking(pipe, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        self.usage = Usage(self._pid)
        self._unsent = b""
        self._until_look = _LOOK_EVERY
        self._is_loading = True
        self.restart_clock()

    def load(self, name: str | None) -> bytes:
        """Load the bot of this name; or with None, return the JSON that describes them all."""
        limits = self._launcher.limits
        source = dataclasses.asdict(dataclasses.replace(self._source, origin="", original=""))
        orders = {"source": source, "name": name, "time": limits.time, "memory": limits.memory}
        self.send(json.dumps(orders).encode())
        try:
            self._read_reply(1, len(wire.frame(wire.OK)))  # no further: the next may follow at once
        except FaultError as error:
            raise TourneyError(f"a bot's host could not start: {error.fault.message}") from None
        try:
            description = self.receive(_MAX_DESCRIPTION_BYTES)
        except NeedsSingleGames:
            raise wire.garbled("its reply is malformed") from None
        self._is_loading = False
        return description

    def restart_clock(self) -> None:
        self._cpu_at_start = self.usage.cpu_seconds()
        self.cpu_used = self.seconds_blocked = 0.0

    def send(self, content: bytes) -> None:
        """Start sending; `receive` sends whatever the pipe has no room for yet."""
        self._unsent = wire.frame(content)
        self._push()
        if self._unsent:
            self._poll.register(self._requests, select.POLLOUT)

    def receive(self, most: int) -> bytes:
        """Return the content of a reply of at most so many bytes."""
        try:
            reply = self._read_reply(max(most, wire.MAX_FAULT_BYTES), _CHUNK)
            self._check_cpu()
            if reply == wire.SINGLY:
                raise NeedsSingleGames
            if reply[:1] == wire.FAULT:
                raise FaultError(wire.read_json(reply[1:], Fault).cleaned())
            if reply[:1] != wire.OK:
                raise wire.garbled("its reply is malformed")
        except (FaultError, NeedsSingleGames):
            self.end()
            raise
        return reply[1:]

    def pause(self) -> None:
        """Stop the host between batches, so that its threads take no core from other games."""
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def end(self, patience: float = 0.0) -> int | None:
        """End the host if it is not yet ended, and return its exit code unless it was killed."""
        pipes, self._pipes = self._pipes, None
        if pipes is None:
            return None
        with pipes:
            code = self._launcher.end_host(self._pid, patience)
            self._drain_output()
            self._last_words = _read_waiting(self._stack).decode(errors="replace")
        return code

    def _read_reply(self, most: int, chunk_size: int) -> bytes:
        received = b""
        while True:
            # The wait for the next look runs on from reply to reply, so short sleeps count too.
            started = time.monotonic()
            for pipe, _ in self._poll.poll(1000 * max(0.0, self._until_look)):
                if pipe == self._replies:
                    chunk = os.read(pipe, chunk_size)
                    if not chunk:
                        raise self._died(received)
                    received += chunk
                elif pipe == self._output:
                    if not self._drain_output():
                        self._poll.unregister(pipe)
                else:
                    self._push()
                    if not self._unsent:
                        self._poll.unregister(pipe)
            self._until_look -= time.monotonic() - started
            if len(received) >= 4:
                length = wire.LENGTH.unpack_from(received)[0]
                if length > most:
                    raise wire.garbled("its reply is oversized")
                if len(received) > 4 + length or (len(received) == 4 + length and self._unsent):
                    raise wire.garbled("it sent more than it was asked for")
                if len(received) == 4 + length:
                    return received[4:]
            if self._until_look <= 0:
                self._until_look = _LOOK_EVERY
                self._look(received)

    def _push(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""  # the other pipe will tell why

    def _drain_output(self) -> bool:
        printed = _read_waiting(self._output)
        self._log += printed[: max(0, LOG_LIMIT - len(self._log))]
        return bool(printed)

    def _look(self, received: bytes) -> None:
        # A host that has just replied sleeps too. And only the nominal interval is counted,
        # because this process may itself have been kept waiting.
        if not self.usage.is_working() and not _is_readable(self._replies, 0):
            self.seconds_blocked += _LOOK_EVERY
        self._check_cpu()
        if self.usage.threads() > MAX_THREADS:
            raise self._stopped(FaultKind.MEMORY, f"it ran more than {MAX_THREADS} threads")
        if self.seconds_blocked >= BLOCKED_LIMIT and not self._is_loading:
            if received:
                raise wire.garbled("it left a reply half-written")
            message = f"it was blocked for {BLOCKED_LIMIT:g} s in one game, asleep or waiting"
            raise self._stopped(FaultKind.BLOCKED, message)

    def _check_cpu(self) -> None:
        self.cpu_used = self.usage.cpu_seconds() - self._cpu_at_start
        if self._is_loading:
            if self.cpu_used + self.seconds_blocked > LOAD_LIMIT:
                raise self._stopped(
                    FaultKind.TIMEOUT, f"it took more than {LOAD_LIMIT:g} s to load"
                )
        elif self.cpu_used > self._launcher.limits.time:
            raise self._stopped(FaultKind.TIMEOUT, overtime(self._launcher.limits.time))

    def _stopped(self, kind: FaultKind, message: str) -> FaultError:
        """End a host that is still running, after asking where it is."""
        self._signal(main.DUMP_SIGNAL)
        if _is_readable(self._stack, _LAST_BREATH):
            time.sleep(_LOOK_EVERY)  # the stack comes in many small writes
        self.end()
        return self._with_stack(kind, message)

    def _died(self, received: bytes) -> FaultError:
        code = self.end(_LAST_BREATH)
        if received:
            return wire.garbled("it left a reply half-written")
        if code == main.HOST_FAILED:
            message = f"it broke the code that hosts it: {self._last_words.strip()}"
        elif code is None or code == main.PIPES_CLOSED:
            message = "it closed the descriptors of the harness's pipes"
        else:
            message = f"its process {how_it_ended(code)}"
        return self._with_stack(FaultKind.CRASH, message)

    def _with_stack(self, kind: FaultKind, message: str) -> FaultError:
        return FaultError(from_stack_dump(kind, message, self._last_words, self._source.path))

    def _signal(self, number: int) -> None:
        if self._pipes is not None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, number)


def how_it_ended(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    with contextlib.suppress(ValueError):
        return f"died of {signal.Signals(-code).name} ({signal.strsignal(-code)})"
    return f"died of signal {-code}"


def _pipe(reader: contextlib.ExitStack, writer: contextlib.ExitStack) -> tuple[int, int]:
    """Return a pipe's two ends, each of which closes with the stack that is given for it."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends


def _is_readable(pipe: int, seconds: float) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(1000 * seconds))


def _read_waiting(pipe: int) -> bytes:
    try:
        return os.read(pipe, _CHUNK)
    except BlockingIOError:
        return b""
