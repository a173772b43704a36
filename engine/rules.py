"""The options that a game is played under."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from mk_tourney.engine.errors import did_you_mean

# Raise this with any change that alters how a game goes: stored games are then played again.
RULES_REVISION = 1
# The rules know no draw, so playouts and tournaments give up on a game after so many turns.
TURN_LIMIT = 1000

EXPANSIONS = ("harbor", "millionaires_row")
EXPANSION_SETS = ((), *((name,) for name in EXPANSIONS), EXPANSIONS)
MARKETS = ("full", "ten_piles", "five_five_two")
RESTAURANT_ORDERS = ("clockwise", "counterclockwise")
SWITCHES = ("reroll_same_dice", "extra_turns_chain", "swap_optional")


@dataclass(frozen=True)
class Rules:
    """The rule options. Every combination is valid.

    >>> Rules(expansions=["harbor"], market="ten_piles").to_dict()
    {'expansions': ['harbor'], 'market': 'ten_piles'}
    """

    expansions: Sequence[str] = ()
    market: str = "full"
    restaurant_order: str = "clockwise"
    reroll_same_dice: bool = True
    extra_turns_chain: bool = False
    swap_optional: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.expansions, list | tuple | set | frozenset):
            raise ValueError(f"expansions must be a list of names, not {self.expansions!r}")
        for expansion in self.expansions:
            _require_one_of("an expansion", expansion, EXPANSIONS)
        in_order = tuple(name for name in EXPANSIONS if name in self.expansions)
        object.__setattr__(self, "expansions", in_order)
        _require_one_of("market", self.market, MARKETS)
        _require_one_of("restaurant_order", self.restaurant_order, RESTAURANT_ORDERS)
        for switch in SWITCHES:
            if not isinstance(getattr(self, switch), bool):
                raise ValueError(f"{switch} must be true or false, not {getattr(self, switch)!r}")

    @property
    def max_players(self) -> int:
        """The fifth seat needs an expansion."""
        return 5 if self.expansions else 4

    def to_dict(self) -> dict[str, Any]:
        """Return the options that differ from the default, as JSON would hold them."""
        options = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {
            name: list(value) if name == "expansions" else value
            for name, (value, default) in options.items()
            if value != default
        }

    @classmethod
    def from_dict(cls, options: Mapping[str, Any]) -> "Rules":
        """Return the rules with these options changed. ValueError names a wrong one."""
        if not isinstance(options, Mapping):
            raise ValueError(f"rules must map option names to values, not be {options!r}")
        for name in options:
            _require_one_of("a rule option", name, [field.name for field in fields(cls)])
        return cls(**options)


def _require_one_of(what: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        hint = did_you_mean(value, choices)
        raise ValueError(f"{what} must be one of {', '.join(choices)}, not {value!r}{hint}")
