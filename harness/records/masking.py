"""Takes a student's names and numbers out of a text, however she has spelt them."""

import re
import unicodedata
from collections.abc import Sequence

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 6  # in a name
_SHORTEST = 4  # letters: shorter names are too often plain words
# These letters have no accent to take off.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})


def unaccented(text: str) -> str:
    """
    >>> unaccented("Günther Groß")
    'gunther gross'
    """
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def masked(text: str, names: Sequence[str]) -> str:
    """
    >>> masked("king_ada.py, 4711; king_bot.py: no parking", ["Ada King", "4711"])
    '*.py, *; *_bot.py: no parking'
    >>> masked("siobhan_obrien.py, by Siobhan", ["Siobhán O'Brien"])
    '*.py, by *'
    >>> masked("By José Núñez", ["nunezjose"])
    'By *'
    """
    wholes = ["".join(_WORD.findall(unaccented(name))) for name in names]
    parts = {"".join(_WORD.findall(part)) for name in names for part in unaccented(name).split()}
    parts |= {word for name in names for word in _WORD.findall(unaccented(name))}
    text = unicodedata.normalize("NFC", text)
    words = list(_WORD.finditer(text))
    plain = [unaccented(word[0]) for word in words]
    kept, at, end = [], 0, 0
    while at < len(words):
        for count in range(min(_MOST_WORDS, len(words) - at), 0, -1):
            joined = "".join(plain[at : at + count])
            # Course systems put the family name first or last, so any rotation of a name counts.
            is_whole = any(len(joined) == len(whole) and joined in 2 * whole for whole in wholes)
            if len(joined) >= _SHORTEST and (is_whole or joined in parts):
                kept += [text[end : words[at].start()], "*"]
                end = words[at + count - 1].end()
                break
        at += count
    return "".join(kept) + text[end:]
