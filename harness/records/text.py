"""Small helpers for text that people read."""

import unicodedata
from collections.abc import Sequence

_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of emoji and of some scripts


def is_hidden(char: str) -> bool:
    return char not in _JOINERS and unicodedata.category(char) in _INVISIBLE


def printable(text: str) -> str:
    r"""Spell out control characters, so that a stranger's text cannot drive a terminal.

    >>> printable("red\x1b[31m\nnext line")
    'red\\x1b[31m\nnext line'
    """
    return "".join(
        ascii(char)[1:-1] if char != "\n" and is_hidden(char) else char
        for char in text.replace("\t", "    ")
    )


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "game"), counted(1200, "game")
    ('1 game', '1,200 games')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """
    >>> listed(["ada", "bob"]), listed(["ada", "bob", "cy"], most=1)
    ('ada, bob', 'ada and 2 more')
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" * (len(names) > most))


def clean(text: str, longest: int) -> str:
    """Return a bot's text cut short, and free of the lone surrogates that no file can hold."""
    return text[:longest].encode(errors="replace").decode()
