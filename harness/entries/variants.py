"""Variants: `mybot.py:greed=0.7,dice=2` is that bot with other values for its parameters."""

import hashlib
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.parameter import Parameter, Values, values_text
from mk_tourney.harness.records.text import listed

_LONGEST_NAME = 60


def split_variant(argument: str, base: Path = Path()) -> tuple[str, str]:
    """Return the bot that an argument names, and the text of its values, if any.

    >>> split_variant("bots/mine.py:greed=0.7"), split_variant("a:b/mine.py")
    (('bots/mine.py', 'greed=0.7'), ('a:b/mine.py', ''))
    """
    bot, _, text = argument.rpartition(":")
    is_plain = not bot or "/" in text or "\\" in text or os.path.lexists(base / argument)
    return (argument, "") if is_plain else (bot, text)


def read_values(text: str, parameters: Sequence[Parameter], bot: str) -> dict[str, str]:
    """Return checked values, in the order of the parameters."""
    by_name = {parameter.name.casefold(): parameter for parameter in parameters}
    names = [parameter.name for parameter in parameters]
    values: dict[str, str] = {}
    for setting in text.split(","):
        name, has_value, value = (part.strip() for part in setting.partition("="))
        parameter = by_name.get(name.casefold())
        if parameter is None:
            hint = did_you_mean(name, names) or f". It has {listed(names) or 'none'}"
            if values and not has_value:
                hint = ". Write + between the items of an ordering, and . in a decimal number"
            raise UsageError(f"{bot} has no parameter {name[:80]!r}{hint}.")
        if parameter.name in values:
            raise UsageError(f"{parameter.name} of {bot} is set twice. Remove one.")
        if not value:
            raise UsageError(f"{name} of {bot} needs a value, as in {name}={parameter.default}.")
        try:
            values[parameter.name] = _checked(parameter, value)
        except ValueError as error:
            raise UsageError(f"{parameter.name} of {bot} must {error}.") from None
    return {name: values[name] for name in names if name in values}


def variant_of(bot: Entry, values: Values) -> Entry:
    """Return a bot with more of its parameters set."""
    both = {**bot.values, **values}
    ordered = {p.name: both[p.name] for p in bot.parameters if p.name in both}
    text = values_text(ordered)
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    name, description = f"{bot.name.partition(':')[0]}:{text}", bot.description
    if len(name) > _LONGEST_NAME:
        name, description = f"{name.partition(':')[0]}:{digest}", text
    fingerprint = f"{bot.fingerprint_of_files}+{digest}"
    return replace(bot, name=name, fingerprint=fingerprint, description=description, values=ordered)


def _checked(parameter: Parameter, text: str) -> str:
    if not parameter.items:
        return _number(parameter, text)
    given = text.lower().split("+") if parameter.kind == "ordering" else [text.lower()]
    known = list(parameter.items)
    for item in given:
        if item not in known:
            verb = "order" if parameter.kind == "ordering" else "be one of"
            raise ValueError(
                f"{verb} {listed(known)}, not {item[:80]!r}{did_you_mean(item, known)}"
            )
    if len(set(given)) < len(given):
        raise ValueError("name each item once")
    # The items that are left out follow, in their usual order.
    return "+".join(dict.fromkeys(given + known)) if parameter.kind == "ordering" else given[0]


def _number(parameter: Parameter, text: str) -> str:
    kind = "a whole number" if parameter.kind == "integer" else "a number"
    wanted = f"be {kind} from {parameter.low:.15g} to {parameter.high:.15g}, not {text[:80]!r}"
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ValueError(wanted)
    nearest = min(max(number, parameter.low), parameter.high)
    nearest = round(nearest) if parameter.kind == "integer" else nearest
    if nearest != number:
        raise ValueError(f"{wanted} (the nearest is {nearest:.15g})")
    return f"{nearest:z.15g}"
