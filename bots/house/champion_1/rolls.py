"""The different ways in which a roll can turn out."""

from functools import cache
from itertools import product

from mk_tourney.bots import Action


@cache
def outcomes(dice: int, doubles_matter: bool) -> dict[Action, float]:
    """Return one roll for each total, and for its double if that matters, with their chances."""
    alike: dict[tuple[int, bool], list[tuple[int, ...]]] = {}
    for faces in product(range(1, 7), repeat=dice):
        is_double = doubles_matter and dice == 2 and faces[0] == faces[1]
        alike.setdefault((sum(faces), is_double), []).append(faces)
    return {
        Action.parse("dice " + " ".join(map(str, rolls[0]))): len(rolls) / 6**dice
        for rolls in alike.values()
    }
