"""Plays batches. Local workers, cluster workers and the authors' commands all use this."""

import contextlib
import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence

from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.hosted import HostedPlayer
from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.hosts.player import NeedsSingleGames, Player
from mk_tourney.harness.hosts.trusted import TrustedPlayer
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.faults import FaultError
from mk_tourney.harness.records.games import Batch, BatchResult
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.referee.judging import judge, penalise
from mk_tourney.harness.referee.referee import Referee

MOST_HOSTS = 32


class Arena(contextlib.AbstractContextManager["Arena"]):
    """Keeps the most recently used bots loaded, at most `most_hosts` of them if sandboxed."""

    def __init__(self, limits: Limits, most_hosts: int = MOST_HOSTS) -> None:
        self._limits = limits
        self._launcher = None if limits.trusted else Launcher(limits)
        self._most_hosts = most_hosts
        self._players: OrderedDict[Entry, Player] = OrderedDict()
        self._logs: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._logs_sent: dict[str, int] = {}
        self.played_singly: set[str] = set()  # the bots whose games are played one at a time

    def __exit__(self, *error: object) -> None:
        try:
            for player in self._players.values():
                player.stop()
        except TourneyError:
            pass  # the fork server has died, and its hosts with it
        finally:
            self._players.clear()
            if self._launcher:
                self._launcher.close()

    @property
    def layers(self) -> tuple[str, ...]:
        return self._launcher.layers if self._launcher else ()

    def play(self, batch: Batch, deadline: float = float("inf")) -> BatchResult:
        """Play a batch. Games played one at a time stop at a deadline on the monotonic clock."""
        players = [self.player(bot, len(batch.bots)) for bot in batch.bots]
        result = BatchResult()
        is_played_singly = any(bot.name in self.played_singly for bot in batch.bots)
        if is_played_singly or not self._try_in_step(batch, players, result):
            for number in batch.numbers:
                play_together(batch, [number], players, result)
                if time.monotonic() >= deadline:
                    break
        for player in players:
            player.rest()
        return result

    def player(self, bot: Entry, seats: int) -> Player:
        if bot not in self._players:
            log = self._logs[bot.name]
            if self._launcher is None:
                self._players[bot] = TrustedPlayer(bot, self._limits.time, log)
            else:
                if len(self._players) >= max(self._most_hosts, seats):
                    self._players.popitem(last=False)[1].stop()
                self._players[bot] = HostedPlayer(bot, self._launcher, log)
        self._players.move_to_end(bot)
        return self._players[bot]

    def dismiss(self, bot: Entry) -> None:
        """End a bot's host, and forget that it was slow."""
        if player := self._players.pop(bot, None):
            player.stop()
        self.played_singly.discard(bot.name)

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
        # For good: else a bot could crash whenever a batch went badly, for a second try.
        self.played_singly.add(batch.bots[culprit].name)
        for player in players:  # all of them have seen the dice that will be rolled again
            player.stop()
        return False


def play_together(
    batch: Batch, numbers: list[int], players: Sequence[Player], result: BatchResult
) -> int | None:
    """Play games in step, on one game's limits, and add them to the result.

    If a bot cannot go on in a lone game, it forfeits. Among several games there is no telling
    which is to blame: nothing is added, and the bot's index is returned.
    """
    referee = Referee(batch, numbers)
    culprit = conduct(referee, batch.bots, players)
    if culprit is None:
        referee.record(result, [player.cpu_used for player in players])
    return culprit


def conduct(referee: Referee, bots: Sequence[Entry], players: Sequence[Player]) -> int | None:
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
                judge(referee, bots[index], player.answer(referee))
            except (FaultError, NeedsSingleGames) as error:
                if referee.games > 1:
                    return index
                player.stop()
                if isinstance(error, NeedsSingleGames):  # which no honest host asks of one game
                    error = wire.garbled("its reply is malformed")
                penalise(referee, 0, bots[index], error.fault)
    return None
