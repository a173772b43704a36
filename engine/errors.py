"""The engine's exception, and the wording that its messages share."""

from collections.abc import Iterable


class IllegalAction(ValueError):
    """An action that is malformed, or that the rules do not allow now."""


def did_you_mean(word: object, choices: Iterable[str]) -> str:
    """Return a hint at the choice nearest to a mistyped word, or "" if none is near.

    >>> did_you_mean("Cafee", ["cafe", "ranch"])
    " (did you mean 'cafe'?)"
    """
    from difflib import get_close_matches  # only errors pay for the import

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(str(word)[:100].casefold(), by_folded, n=1)
    return f" (did you mean {by_folded[nearest[0]]!r}?)" if nearest else ""
