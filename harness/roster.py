"""What a run leaves in the store about itself, so that its report can be made again without it."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from mk_tourney.engine import Rules
from mk_tourney.harness import store_file
from mk_tourney.harness.discovery import Field
from mk_tourney.harness.play.work import Limits
from mk_tourney.harness.settings import Terms
from mk_tourney.harness.store import Store
from mk_tourney.harness.text import listed


@dataclass(frozen=True)
class Roster:
    terms: Terms
    seed: str
    fingerprints: dict[str, str]
    descriptions: dict[str, str]
    failures: list[tuple[str, str]]  # name and reason
    version: str

    @staticmethod
    def of(terms: Terms, seed: str, field: Field) -> "Roster":
        bots = sorted(field.bots, key=lambda bot: bot.name)
        return Roster(
            terms,
            seed,
            fingerprints={bot.name: bot.fingerprint for bot in bots},
            descriptions={bot.name: bot.description for bot in bots},
            failures=sorted((failure.name, failure.full_reason) for failure in field.failures),
            version=version("mk-tourney"),
        )

    def changes_since(self, earlier: "Roster") -> str:
        """Say which bots are new, changed and gone, if any are."""
        now, before = self.fingerprints, earlier.fingerprints
        groups = {
            "New": [name for name in now if name not in before],
            "Changed": [name for name in now if before.get(name, now[name]) != now[name]],
            "Gone": [name for name in before if name not in now],
        }
        return " ".join(f"{what}: {listed(names)}." for what, names in groups.items() if names)

    def save(self, store: Store) -> None:
        terms = self.terms
        store.set_meta(
            "last_run",
            {
                "games": terms.games,
                "rounds": terms.rounds,
                "max_games": terms.max_games,
                "rating": terms.rating,
                "title": terms.title,
                "time_limit": terms.limits.time,
                "memory_limit": terms.limits.memory,
                "trusted": terms.limits.trusted,
                "fingerprints": self.fingerprints,
                "descriptions": self.descriptions,
                "failures": self.failures,
                "version": self.version,
            },
        )

    @staticmethod
    def load(store: Store) -> "Roster | None":
        fixed, run = identity_of(store), store.meta("last_run")
        if run is None:
            return None
        try:
            terms = Terms(
                format=fixed["format"],
                players=fixed["players"],
                rules=Rules.from_dict(fixed["rules"]),
                games=run["games"],
                rounds=run["rounds"],
                max_games=run["max_games"],
                rating=run["rating"],
                limits=Limits(run["time_limit"], run["memory_limit"], run["trusted"]),
                title=run["title"],
            )
            failures = [(name, reason) for name, reason in run["failures"]]
            bots = run["fingerprints"], run["descriptions"]
            return Roster(terms, fixed["seed"], *bots, failures, run["version"])
        except (KeyError, TypeError, ValueError):
            raise store_file.damaged(store.file, "its settings are unreadable") from None


def identity(terms: Terms, seed: str) -> dict[str, Any]:
    """Return what can never change in a store."""
    rules = terms.rules.to_dict()
    return {"format": terms.format, "players": terms.players, "rules": rules, "seed": seed}


def identity_of(store: Store) -> dict[str, Any]:
    match store.meta("identity"):
        case {"format": str(), "players": int(), "rules": dict(), "seed": str()} as stored:
            return dict(stored)
    raise store_file.damaged(store.file, "its settings are unreadable")
