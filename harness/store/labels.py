"""How the store knows a table, and how people know a game."""

import base64
import hashlib
from collections.abc import Mapping
from functools import lru_cache

from mk_tourney.harness.records.games import Table


def label_of(table: Table, fingerprints: Mapping[str, str]) -> str:
    return " ".join([f"{name}:{fingerprints[name]}" for name in table])


def names_in(label: str) -> Table:
    return tuple(bot.rpartition(":")[0] for bot in label.split())


def game_id(label: str, number: int) -> str:
    """It depends only on the bots at the table and the game's number there, so it never changes."""
    return f"{table_code(label)}-{number}"


@lru_cache(maxsize=1024)
def table_code(label: str) -> str:
    return (
        base64.b32encode(hashlib.blake2b(label.encode(), digest_size=5).digest()).decode().lower()
    )
