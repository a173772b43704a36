"""A bot's parameter, as the harness knows it: all its values are text."""

from collections.abc import Mapping
from dataclasses import dataclass

from mk_tourney.bots.parameters import Declared, Kind

Values = Mapping[str, str]  # by the parameters' names


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: str  # an ordering has + between its items
    low: float
    high: float
    items: dict[str, str]  # to choose from or to order, each with its spelling in the bot's source
    declaration: str  # its line in that source, with {} for the default

    @staticmethod
    def of(name: str, declared: Declared, items: dict[str, str], declaration: str) -> "Parameter":
        low, high = declared.low or 0, declared.high or 0
        return Parameter(name, declared.kind, declared.default_text, low, high, items, declaration)

    def declared_as(self, value: str) -> str:
        """Return the line of source that makes a value the default."""
        spelt = ", ".join(self.items[item] for item in value.split("+")) if self.items else value
        if self.kind == "float":
            spelt = repr(float(value))  # with its point, or it would declare an integer
        return self.declaration.replace("{}", spelt, 1)


def values_text(values: Values) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())
