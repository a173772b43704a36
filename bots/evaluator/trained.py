"""The trained networks, each read when a game first needs it."""

import hashlib
from functools import cache
from pathlib import Path

from mk_tourney.bots.evaluator import weights
from mk_tourney.bots.evaluator.network import Network
from mk_tourney.engine import State

# In the champion's folder, so that new weights give it a new fingerprint.
FOLDER = Path(__file__).parents[1] / "house" / "champion"
NAMES = ("two_seats", "more_seats", "expansions")


def network_for(state: State, folder: Path = FOLDER) -> Network:
    if state.rules.expansions:
        return _load(folder, "expansions")
    return _load(folder, "two_seats" if state.players == 2 else "more_seats")


@cache
def evaluator_id() -> str:
    """Return a short hash of the weights, to store beside the games that they priced."""
    digest = hashlib.sha256()
    for name in NAMES:
        for matrix in weights.read(FOLDER / f"{name}.npz")[0]:
            digest.update(matrix.tobytes())
    return digest.hexdigest()[:12]


@cache
def _load(folder: Path, name: str) -> Network:
    return Network(*weights.read(folder / f"{name}.npz"))
