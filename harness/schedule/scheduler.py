"""Plays a tournament to its end, and decides on the way who is disqualified.

A bot with too many forfeits is set aside, and the schedule is made again without it. So what is
left is the tournament that the others would have had alone. Its forfeits may have been the doing
of another faulty bot, though. So each bot that was set aside then gets one trial, as the only
newcomer to those that are left: there it is either disqualified, or stays.
"""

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
        self._settings = run.settings
        self._rounds_lasted: dict[str, int] = {}  # by each bot that was set aside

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
        rounds = self._settings.rounds
        for played, matches in enumerate(schedule.rounds(self._games.store)):
            if played and self._is_out_of_time(matches):
                rounds = (
                    played  # stored in place of the time, so that the schedule can be made again
                )
                break
            self._games.play(forfeits.start_round(matches, self._games.store), forfeits)
            if found := forfeits.disqualification():
                self._rounds_lasted[found.bot] = played + 1
                return found
        self._run = replace(self._run, settings=replace(self._settings, rounds=rounds))
        self._save()
        return None

    def _is_out_of_time(self, matches: Sequence[Match]) -> bool:
        return self._games.progress.is_out_of_time and any(map(self._games.store.missing, matches))

    def _fails_trial(self, bot: str) -> bool:
        self._untried.remove(bot)
        schedule = self._schedule(newcomer=bot)
        forfeits = ForfeitCounter(schedule.format, [bot])
        for played, matches in enumerate(schedule.rounds(self._games.store)):
            if played >= self._rounds_lasted[bot] and self._is_out_of_time(matches):
                break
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
        schedule = Schedule(self._settings, field)
        self._games.progress.start(schedule.format.plan.games, self._settings.budget)
        return schedule

    def _put_out(self, found: Disqualification) -> None:
        self._out[found.bot] = replace(found, is_final=found.bot not in self._untried)
        self._save()
        if found.bot not in self._untried:
            self._games.progress.say(f"{found.bot} is disqualified: it {found.reason}.")

    def _save(self) -> None:
        self._run = replace(self._run, disqualified=list(self._out.values()))
        self._run.save(self._games.store)
