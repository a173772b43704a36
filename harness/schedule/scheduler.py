"""Plays a tournament to its end, and decides on the way who is disqualified.

A bot with too many forfeits is set aside, and the schedule is made again without it. So what is
left is the tournament that the others would have had alone. Its forfeits may have been the doing
of another faulty bot, though. So each bot that was set aside then gets one trial, as the only
newcomer to those that are left: there it is either disqualified, or stays.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from mk_tourney.harness.records.games import Match
from mk_tourney.harness.schedule.forfeits import ForfeitCounter
from mk_tourney.harness.schedule.missing_games import MissingGames
from mk_tourney.harness.schedule.schedule import Schedule
from mk_tourney.harness.store.last_run import Disqualification, LastRun


class Scheduler:
    def __init__(self, run: LastRun, games: MissingGames) -> None:
        self._run, self._games = run, games
        self._out: dict[str, Disqualification] = {}
        self._untried = set(run.fingerprints)

    def play(self) -> LastRun:
        """Return the run with its disqualifications, as it is now stored."""
        spare = len(self._run.fingerprints) - self._run.settings.players
        while True:
            while len(self._out) <= spare and (found := self._play_field()):
                self._put_out(found)
            # all() stops at the first that stays, because that changes the field.
            if all(self._fails_trial(bot) for bot in list(self._out) if bot in self._untried):
                return self._run

    def _play_field(self) -> Disqualification | None:
        schedule = self._schedule()
        forfeits = ForfeitCounter(schedule.format, self._run.fingerprints, self._untried)
        for played, matches in enumerate(schedule.rounds(self._games.store)):
            if played and self._is_out_of_time(matches):
                # Stored as a number of rounds, so that the schedule can be made again.
                self._run = replace(self._run, settings=replace(self._run.settings, rounds=played))
                self._save()
                break
            self._games.play(forfeits.start_round(matches, self._games.store), forfeits)
            if forfeits.horizon:
                break
        return forfeits.disqualification()

    def _is_out_of_time(self, matches: Sequence[Match]) -> bool:
        is_late = self._games.progress.seconds > (self._run.settings.budget or math.inf)
        return is_late and any(map(self._games.store.missing, matches))

    def _fails_trial(self, bot: str) -> bool:
        self._untried.remove(bot)
        schedule = self._schedule(newcomer=bot)
        forfeits = ForfeitCounter(schedule.format, [bot])
        for matches in schedule.rounds(self._games.store):
            indexed = forfeits.start_round(matches, self._games.store)
            self._games.play([(at, m) for at, m in indexed if bot in m.names], forfeits)
            if found := forfeits.disqualification():
                self._put_out(found)
                return True
            self._games.play([(at, m) for at, m in indexed if bot not in m.names], forfeits)
        del self._out[bot]
        self._save()
        return False

    def _schedule(self, newcomer: str = "") -> Schedule:
        out = self._out.keys() - {newcomer}
        field = {bot: code for bot, code in self._run.fingerprints.items() if bot not in out}
        schedule = Schedule(self._run.settings, field)
        self._games.progress.start(schedule.format.plan.games, self._run.settings.budget)
        return schedule

    def _put_out(self, found: Disqualification) -> None:
        self._out[found.bot] = replace(found, is_final=found.bot not in self._untried)
        self._save()
        if found.bot not in self._untried:
            self._games.progress.say(f"{found.bot} is disqualified: it {found.reason}.")

    def _save(self) -> None:
        self._run = replace(self._run, disqualified=list(self._out.values()))
        self._run.save(self._games.store)
