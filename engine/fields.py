"""Readers for the fields of a position. Each raises ValueError that names the field.

They return plain built-in values, never the caller's own objects, which could change on the way.
"""

from collections.abc import Mapping, Sequence
from operator import index
from typing import Any

from mk_tourney.engine.errors import did_you_mean

_MOST_COPIES = 15


def known_keys(where: str, value: Any, keys: Sequence[str], required: Sequence[str]) -> None:
    if not isinstance(value, Mapping):
        raise ValueError(f"{where} must be a dictionary, not {type(value).__name__}")
    for key in value:
        if key not in keys:
            raise ValueError(f"{where} has an unknown key {key!r}{did_you_mean(key, keys)}")
    for key in required:
        if key not in value:
            raise ValueError(f"{where} lacks the key {key!r}")


def number(where: str, value: Any, most: int) -> int:
    if isinstance(value, int) and not isinstance(value, bool) and 0 <= index(value) <= most:
        return index(value)
    raise ValueError(f"{where} must be a whole number from 0 to {most}, not {value!r}")


def numbers(where: str, values: Any, most: int) -> list[int]:
    return [number(where, value, most) for value in sequence(where, values)]


def flag(where: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{where} must be true or false, not {value!r}")
    return value


def sequence(where: str, value: Any) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise ValueError(f"{where} must be a list, not {type(value).__name__}")
    return list(value)


def one_of(where: str, value: Any, choices: Sequence[str]) -> str:
    if value not in choices:
        raise ValueError(f"{where}: {value!r} is not in this game{did_you_mean(value, choices)}")
    return choices[choices.index(value)]


def counts(where: str, value: Any, cards: Sequence[str]) -> dict[str, int]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{where} must map card ids to counts, not be {type(value).__name__}")
    return {
        one_of(where, card, cards): number(f"{where}.{card}", copies, _MOST_COPIES)
        for card, copies in value.items()
    }
