"""Dataclasses as versioned JSON, and back with every field checked."""

import json
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from mk_tourney.harness.text import printable

FORMAT_VERSION = 1
MARKER = '"generator": "mk-tourney"'

_Document = TypeVar("_Document")
_field_types = cache(get_type_hints)


class NewerFormat(ValueError):
    """A later version of mk-tourney wrote the file."""


def to_json(document: object, indent: int | None = None) -> str:
    stamped = {"format_version": FORMAT_VERSION, "generator": "mk-tourney", **vars(document)}
    text = json.dumps(stamped, default=vars, indent=indent, allow_nan=False)
    return text + "\n"


def from_json(kind: type[_Document], data: bytes) -> _Document:
    """Return the document. ValueError names the first field that is wrong; others are ignored."""
    document = json.loads(data, parse_constant=_refuse)
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError("it has no format_version")
    if version > FORMAT_VERSION:
        raise NewerFormat(f"its format is {version}, and this one reads {FORMAT_VERSION}")
    checked: _Document = _checked(kind, document, "the file")
    return checked


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _checked(kind: Any, value: Any, name: str) -> Any:
    if kind is Any or (kind is bool and type(value) is bool):
        return value
    if kind is str and type(value) is str:
        return value if value.isprintable() else printable(value)
    if kind is int and type(value) is int and 0 <= value < 2**63:
        return value
    if kind is float and type(value) in (int, float) and abs(value) < 1e300:
        return float(value)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:  # always `X | None`
        return None if value is None else _checked(arguments[0], value, name)
    if origin is Literal and value in arguments:
        return value
    if origin is list and isinstance(value, list):
        return [_checked(arguments[0], item, name) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _checked(arguments[1], item, name) for key, item in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        types = _field_types(kind)
        if missing := [field for field in types if field not in value]:
            raise ValueError(f"{missing[0]!r} is missing")
        return kind(**{field: _checked(types[field], value[field], repr(field)) for field in types})
    raise ValueError(f"{name} holds a wrong kind of value")
