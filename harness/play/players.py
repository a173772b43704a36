"""A bot as the referee meets it: in a host of its own, or inside the worker."""

import io
import sys
from time import process_time
from typing import Protocol

from mk_tourney.engine import State
from mk_tourney.harness.play import loading, wire
from mk_tourney.harness.play.answerer import Answerer
from mk_tourney.harness.play.host_process import HostProcess, overtime
from mk_tourney.harness.play.launcher import Launcher
from mk_tourney.harness.play.mishaps import Breakdown, Mishap
from mk_tourney.harness.play.referee import Referee
from mk_tourney.harness.play.work import LOG_LIMIT, MAX_THREADS, BotSpec

# A host that has grown by more than this drops a batch's instances at once, not at its next batch.
_IDLE_MEMORY = 16 << 20


class Player(Protocol):
    """It loads its bot when first asked, and again after a Breakdown or `stop`."""

    def begin(self, seeds: bytes) -> None:
        """Start the clock for a new group of games."""

    def answer(self, referee: Referee, index: int) -> bytes:
        """Return the reply to what the referee asks the bot at this index, or raise Breakdown."""

    @property
    def cpu_used(self) -> float:
        """Seconds since `begin`, loading aside."""

    def rest(self) -> None:
        """Its batch is over."""

    def stop(self) -> None:
        """Forget all that the bot has seen, as far as that can be done."""


class HostedPlayer:
    def __init__(self, bot: BotSpec, launcher: Launcher, log: bytearray) -> None:
        self._bot = bot
        self._launcher = launcher
        self._log = log
        self._host: HostProcess | None = None
        self._seeds = b""
        self._is_paused = False
        self._memory_when_loaded = 0
        self.cpu_used = self.seconds_blocked = 0.0

    def begin(self, seeds: bytes) -> None:
        self._seeds = seeds
        self.cpu_used = self.seconds_blocked = 0.0

    def answer(self, referee: Referee, index: int) -> bytes:
        try:
            host = self._woken()
        except Breakdown as breakdown:
            raise _failed_to_load(breakdown) from None
        if self._seeds:
            host.restart_clock()
        host.send(wire.frame(self._seeds) + referee.request(index))
        self._seeds = b""
        try:
            return host.receive(referee.asked(index) * (4 + wire.MAX_MISHAP_BYTES))
        finally:
            self.cpu_used, self.seconds_blocked = host.cpu_used, host.seconds_blocked

    def rest(self) -> None:
        if self._host is None or self._is_paused:
            return
        if self._host.watch.resident_memory() > self._memory_when_loaded + _IDLE_MEMORY:
            self._ask(wire.FORGET)
        if self._host:
            self._host.pause()
            self._is_paused = True
            if self._host.watch.activity().threads > MAX_THREADS:
                self.stop()

    def stop(self) -> None:
        host, self._host = self._host, None
        if host:
            host.end()

    def peak_memory(self) -> int:
        """Return the most bytes that the bot has used in its present host."""
        return self._host.watch.peak_memory() if self._host else 0

    def changed_variables(self) -> list[str]:
        """Return the module and class variables that the bot has changed since the last call.

        This is the host's own word, so it is good for advice and for nothing else.
        """
        names = self._ask(wire.WHAT_CHANGED)
        return [wire.clean(str(name), 80) for name in names] if isinstance(names, list) else []

    def _ask(self, message: bytes) -> object:
        """Send something other than a request. Outside a game, a breakdown is no fault."""
        try:
            host = self._woken()
            host.restart_clock()
            host.send(message)
            return wire.read_json(host.receive(wire.MAX_MISHAP_BYTES))
        except Breakdown:
            self.stop()
            return None

    def _woken(self) -> HostProcess:
        host = self._host or self._start()
        if self._is_paused:
            host.resume()
            self._is_paused = False
        return host

    def _start(self) -> HostProcess:
        host = HostProcess(self._launcher, self._bot.source, self._log)
        host.load(self._bot.name_in_source)
        self._host, self._is_paused = host, False
        self._memory_when_loaded = host.watch.resident_memory()
        return host


class LocalPlayer:
    """A trusted bot. Its time is judged after each answer, so nothing stops one that hangs.

    Without a log it is in the foreground: it has the terminal, and no time limit.
    """

    def __init__(self, bot: BotSpec, time_limit: float, log: bytearray | None) -> None:
        self._bot = bot
        self._time_limit = time_limit
        self._output = None if log is None else _log_stream(log)
        self._answerer: Answerer | None = None
        self._seeds = b""
        self.cpu_used = 0.0

    def begin(self, seeds: bytes) -> None:
        self._seeds = seeds
        self.cpu_used = 0.0

    def answer(self, referee: Referee, index: int) -> bytes:
        questions = referee.questions(index)
        if self._output is None:
            return self._answer(*questions)
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._output
        try:
            reply = self._answer(*questions)
        finally:
            sys.stdout, sys.stderr = streams
        if self.cpu_used > self._time_limit:
            raise Breakdown(Mishap("timeout", overtime(self._time_limit)))
        return reply

    def rest(self) -> None:
        if self._answerer:
            self._answerer.begin(b"")

    def stop(self) -> None:
        self._answerer = None

    def _answer(self, slots: list[int], states: list[State]) -> bytes:
        answerer = self._answerer or self._load()
        if self._seeds:
            answerer.begin(self._seeds)
            self._seeds = b""
        started = process_time()
        reply = answerer.answer(slots, states)
        self.cpu_used += process_time() - started
        return reply

    def _load(self) -> Answerer:
        bot, in_foreground = self._bot, self._output is None
        try:
            self._answerer = loading.answerer_for(
                bot.source, bot.name_in_source, self._time_limit, in_foreground
            )
        except Breakdown as breakdown:
            raise _failed_to_load(breakdown) from None
        return self._answerer


class _CappedLog(io.RawIOBase):
    name = "<log>"

    def __init__(self, log: bytearray) -> None:
        self._log = log

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._log += data[: max(0, LOG_LIMIT - len(self._log))]
        return len(data)


def _log_stream(log: bytearray) -> io.TextIOWrapper:
    return io.TextIOWrapper(_CappedLog(log), "utf-8", "backslashreplace", write_through=True)


def _failed_to_load(breakdown: Breakdown) -> Breakdown:
    _, message, traceback = breakdown.mishap
    return Breakdown(Mishap("crash", f"it failed to load again: {message}", traceback))
