"""A tuning from start to end, kept in a folder so that it can be taken up again."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from mk_tourney.engine import COMPILED
from mk_tourney.harness.analysis.tuning import Tuning
from mk_tourney.harness.executors.choice import executor_for
from mk_tourney.harness.publish.folder import replace_files
from mk_tourney.harness.publish.tuning import tuning_page
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import secret_key
from mk_tourney.harness.referee.pricing import evaluator_for
from mk_tourney.harness.schedule.dispatcher import Dispatcher
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.lock import locked
from mk_tourney.harness.workflows.tune.trials import Trials
from mk_tourney.harness.workflows.tune.tuner import Budget, Tuner


def tune(
    bot: Entry,
    rivals: Sequence[Entry],
    settings: Settings,
    budget: Budget,
    prices_luck: bool,
    progress: Progress,
) -> tuple[Tuning, Path]:
    """Return what was found, and its page. The values that a variant sets stay as they are."""
    parameters = [parameter for parameter in bot.parameters if parameter.name not in bot.values]
    if not parameters:
        example = "greed = parameter(0.5, 0, 1) in its class"
        if bot.source.kind == "program":
            example = "greed = { default = 0.5, low = 0, high = 1 } under [parameters] in bot.toml"
        raise UsageError(f"{bot.name} has no parameter left to tune. Declare one, as in {example}.")
    evaluator = (
        evaluator_for(settings.players, settings.rules, "--no-luck")
        if prices_luck and COMPILED
        else ""
    )
    # Another bot, field or rule set gets files of its own, so there is nothing to start over.
    fingerprints = [entry.fingerprint for entry in (bot, *rivals)]
    key = secret_key(fingerprints, settings.to_store("for good"), vars(settings.limits)).hex()[:8]
    file, page = (settings.out / f"tuning-{key}{suffix}" for suffix in (".json", ".html"))
    executor = executor_for(settings.limits, settings.workers, settings.scheduler)
    with locked(settings.out), contextlib.closing(executor), contextlib.closing(progress):
        tuning = _read(file, progress) if file.exists() else Tuning(settings.with_a_seed().seed)
        seeded, saves_time = replace(settings, seed=tuning.seed), budget.seconds < float("inf")
        trials = Trials(bot, rivals, seeded, Dispatcher(executor), evaluator, saves_time)

        def save() -> None:
            replace_files({file: msgspec.json.encode(tuning)})

        try:
            Tuner(trials, parameters, tuning, budget, save, progress).finish()
        except KeyboardInterrupt as interrupt:
            interrupt.add_note("Run the same command again to resume.")
            raise
        for warning in trials.forfeits.warnings():
            progress.warn(warning)
        names = [rival.name for rival in rivals]
        replace_files({page: tuning_page(tuning, bot.name, names).encode()})
    return tuning, page


def _read(file: Path, progress: Progress) -> Tuning:
    try:
        tuning = msgspec.json.decode(file.read_bytes(), type=Tuning)
    except msgspec.DecodeError as error:
        raise UsageError(f"{file} is damaged: {error}. Move it away to start over.") from None
    progress.say(f"Resumed from {file}: only the steps that it lacks are taken.")
    return tuning
