"""Plays batches. Local workers, cluster workers and the authors' commands all use this."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from types import TracebackType
from typing import Self

from mk_tourney.harness.errors import TourneyError
from mk_tourney.harness.play.launcher import Launcher
from mk_tourney.harness.play.mishaps import Breakdown
from mk_tourney.harness.play.players import HostedPlayer, LocalPlayer, Player
from mk_tourney.harness.play.referee import Referee
from mk_tourney.harness.play.verdicts import judge, penalise
from mk_tourney.harness.play.work import Batch, BatchResult, BotSpec, Limits, Task, TaskResult
from mk_tourney.harness.sources import UnreadableSource, fingerprint

MOST_HOSTS = 32
_TIME_SLICE = 0.5  # seconds after which a task returns what it has, so that it gets stored


class Arena:
    """Keeps the most recently used bots loaded, at most `most_hosts` of them if sandboxed."""

    def __init__(self, limits: Limits, most_hosts: int = MOST_HOSTS) -> None:
        self._limits = limits
        self._launcher = None if limits.trusted else Launcher(limits)
        self._most_hosts = most_hosts
        self._players: OrderedDict[BotSpec, Player] = OrderedDict()
        self._logs: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._logs_sent: dict[str, int] = {}
        self.solitary: set[str] = set()  # the bots whose games are played one at a time

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        try:
            for player in self._players.values():
                player.stop()
        except TourneyError:
            pass  # the fork server has died, and its hosts with it
        finally:
            self._players.clear()
            if self._launcher:
                self._launcher.close()

    def run(self, task: Task) -> TaskResult:
        self.solitary |= task.solitary
        deadline = time.monotonic() + _TIME_SLICE
        results = []
        for batch in task.batches:
            results.append(self.play(batch, deadline))
            if time.monotonic() >= deadline:
                break
        layers = self._launcher.layers if self._launcher else ()
        return TaskResult(task.number, results, frozenset(self.solitary), self.new_logs(), layers)

    def play(self, batch: Batch, deadline: float = float("inf")) -> BatchResult:
        """Play a batch. Games played one at a time stop at a deadline on the monotonic clock."""
        players = [self.player(bot, len(batch.bots)) for bot in batch.bots]
        result = BatchResult()
        is_solitary = any(bot.name in self.solitary for bot in batch.bots)
        if is_solitary or not self._try_in_step(batch, players, result):
            for number in batch.numbers:
                play_together(batch, [number], players, result)
                if time.monotonic() >= deadline:
                    break
        for player in players:
            player.rest()
        # Hosts read the files when they start, so the games may be of an edited bot.
        for bot in batch.bots:
            require_unchanged(bot)
        return result

    def player(self, bot: BotSpec, seats: int) -> Player:
        if bot not in self._players:
            log = self._logs[bot.name]
            if self._launcher is None:
                self._players[bot] = LocalPlayer(bot, self._limits.time, log)
            else:
                if len(self._players) >= max(self._most_hosts, seats):
                    self._players.popitem(last=False)[1].stop()
                self._players[bot] = HostedPlayer(bot, self._launcher, log)
        self._players.move_to_end(bot)
        return self._players[bot]

    def dismiss(self, bot: BotSpec) -> None:
        """End a bot's host, and forget that it was slow."""
        if player := self._players.pop(bot, None):
            player.stop()
        self.solitary.discard(bot.name)

    def new_logs(self) -> dict[str, bytes]:
        """Return what each bot has printed since the last call."""
        new = {}
        for name, log in self._logs.items():
            if len(log) > self._logs_sent.get(name, 0):
                new[name] = bytes(log[self._logs_sent.get(name, 0) :])
                self._logs_sent[name] = len(log)
        return new

    def _try_in_step(self, batch: Batch, players: Sequence[Player], result: BatchResult) -> bool:
        culprit = play_together(batch, list(batch.numbers), players, result)
        if culprit is None:
            return True
        # For good: else a bot could break down whenever a batch went badly, for a second try.
        self.solitary.add(batch.bots[culprit].name)
        for player in players:  # all of them have seen the dice that will be rolled again
            player.stop()
        return False


def play_together(
    batch: Batch, numbers: list[int], players: Sequence[Player], result: BatchResult
) -> int | None:
    """Play games in step, on one game's limits, and add them to the result.

    If a bot breaks down in a lone game, it forfeits. Among several games there is no telling
    which is to blame: nothing is added, and the bot's index is returned.
    """
    referee = Referee(batch, numbers)
    culprit = conduct(referee, batch.bots, players)
    if culprit is None:
        referee.record(result, [player.cpu_used for player in players])
    return culprit


def conduct(referee: Referee, bots: Sequence[BotSpec], players: Sequence[Player]) -> int | None:
    """Put the referee's questions to the players, and return as `play_together` does."""
    for player, seeds in zip(players, referee.seeds(), strict=True):
        player.begin(seeds)
    is_playing = True
    while is_playing:
        is_playing = False
        for index, player in enumerate(players):
            if not referee.call_on(index):
                continue
            is_playing = True
            try:
                judge(referee, index, bots[index], player.answer(referee, index))
            except Breakdown as breakdown:
                if referee.games > 1:
                    return index
                player.stop()
                penalise(referee, 0, bots[index], breakdown.mishap)
    return None


def require_unchanged(bot: BotSpec) -> None:
    try:
        if fingerprint(bot.source) == bot.fingerprint:
            return
    except UnreadableSource:
        pass
    raise TourneyError(f"the files of {bot.name} ({bot.source.origin}) changed during play.")
