"""The `Player` for a Python bot in a host of its own."""

from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.hosts.player import Answers, NeedsSingleGames, Questions, failed_to_load
from mk_tourney.harness.hosts.process import HostProcess
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.faults import FaultError
from mk_tourney.harness.records.limits import MAX_THREADS
from mk_tourney.harness.records.text import clean

# A host that has grown by more than this drops a batch's instances at once, not at its next batch.
_IDLE_MEMORY = 16 << 20


class HostedPlayer:
    def __init__(self, bot: Entry, launcher: Launcher, log: bytearray) -> None:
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

    def answer(self, questions: Questions) -> Answers:
        try:
            host = self._woken()
        except FaultError as error:
            raise failed_to_load(error) from None
        if self._seeds:
            host.restart_clock()
        host.send(wire.frame(self._seeds) + questions.encoded())
        self._seeds = b""
        try:
            reply = host.receive(questions.count() * (4 + wire.MAX_FAULT_BYTES))
        finally:
            self.cpu_used, self.seconds_blocked = host.cpu_used, host.seconds_blocked
        return wire.read_answers(reply, questions.count())

    def rest(self) -> None:
        if self._host is None or self._is_paused:
            return
        if self._host.usage.resident_memory() > self._memory_when_loaded + _IDLE_MEMORY:
            self._ask(wire.FORGET)
        if self._host:
            self._host.pause()
            self._is_paused = True
            if self._host.usage.threads() > MAX_THREADS:
                self.stop()

    def stop(self) -> None:
        host, self._host = self._host, None
        if host:
            host.end()

    def peak_memory(self) -> int:
        """Return the most bytes that the bot has used in its present host."""
        return self._host.usage.peak_memory() if self._host else 0

    def changed_variables(self) -> list[str]:
        """Return the module and class variables that the bot has changed since the last call.

        This is the host's own word, so it is good for advice and for nothing else.
        """
        return [clean(name, 80) for name in self._ask(wire.WHAT_CHANGED)]

    def _ask(self, message: bytes) -> list[str]:
        """Send something other than a request. Outside a game, a fault costs nothing."""
        try:
            host = self._woken()
            host.restart_clock()
            host.send(message)
            return wire.read_json(host.receive(wire.MAX_FAULT_BYTES), list[str])
        except (FaultError, NeedsSingleGames):
            self.stop()
            return []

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
        self._memory_when_loaded = host.usage.resident_memory()
        return host
