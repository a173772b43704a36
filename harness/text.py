"""Small helpers for text that people read."""

import unicodedata

_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")


def printable(text: str) -> str:
    r"""Spell out control characters, so that a stranger's text cannot drive a terminal.

    >>> printable("red\x1b[31m\nnext line")
    'red\\x1b[31m\nnext line'
    """
    return "".join(
        ascii(char)[1:-1] if char != "\n" and unicodedata.category(char) in _INVISIBLE else char
        for char in text.replace("\t", "    ")
    )


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "game"), counted(1200, "game")
    ('1 game', '1,200 games')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
