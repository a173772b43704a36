"""Actions as values."""

from typing import Any

import mk_tourney.engine.notation as notation

# One object for each action, so that play makes none. Actions of one argument have small codes.
_SIMPLE: list["Action | None"] = [None] * 1024
_OTHERS: dict[int, "Action"] = {}
_PARSED: dict[str, "Action"] = {}


class Action:
    """A decision or a chance outcome. Actions compare and hash by value.

    >>> action = Action.parse("swap cafe 1 mine")
    >>> action.verb, action.arguments
    ('swap', ('cafe', 1, 'mine'))
    """

    def __init__(self, *arguments: object) -> None:
        raise TypeError('make an action with Action.parse("build cafe")')

    @staticmethod
    def parse(text: str) -> "Action":
        """Return the action with this text. IllegalAction says why if there is none."""
        if not isinstance(text, str):
            raise TypeError(f"Action.parse takes text such as 'build cafe', not {text!r}")
        action = _PARSED.get(text)
        if action is None:
            action = from_code(notation.read(text))
        return action

    def _describe(self, code: int) -> None:
        self._code: int = code
        self._text: str = notation.write(code)
        words = self._text.split()
        self._verb: str = words[0]
        self._arguments: tuple[Any, ...] = tuple([_value(word) for word in words[1:]])

    @property
    def verb(self) -> str:
        """The first word: "build", "roll", "keep", ..."""
        return self._verb

    @property
    def arguments(self) -> tuple[Any, ...]:
        """The other words: numbers as int, "none" as None, and ids as they are."""
        return self._arguments

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Action.parse({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return self._code

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._text,)


def from_code(code: int) -> Action:
    """Return the action with a well-formed code."""
    action = _SIMPLE[code] if code < 1024 else _OTHERS.get(code)
    if action is None:
        action = Action.__new__(Action)
        action._describe(code)
        # Two threads may race to here: setdefault lets one object win.
        action = _OTHERS.setdefault(code, action)
        _PARSED[action._text] = action
        if code < 1024:
            _SIMPLE[code] = action
    return action


def _value(word: str) -> int | str | None:
    return int(word) if word.isdigit() else None if word == "none" else word


def _restore(text: str) -> Action:
    return Action.parse(text)
