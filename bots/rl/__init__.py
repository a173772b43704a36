"""Reinforcement learning: a PettingZoo environment, and its encoding, which needs only numpy."""

from typing import TYPE_CHECKING

from mk_tourney.bots.rl.encoding import Encoding
from mk_tourney.engine import Rules

if TYPE_CHECKING:
    from mk_tourney.bots.rl.environment import MachiKoroEnv

__all__ = ["Encoding", "env"]


def env(
    players: int = 2, rules: Rules | None = None, render_mode: str | None = None
) -> "MachiKoroEnv":
    """Return a PettingZoo AEC environment with action masks. It needs the `rl` extra."""
    try:
        from mk_tourney.bots.rl.environment import MachiKoroEnv
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pettingzoo", "gymnasium"):
            raise
        raise ModuleNotFoundError(
            "env() needs PettingZoo, the 'rl' extra: pip install pettingzoo",
            name=error.name,
        ) from None
    return MachiKoroEnv(players, rules, render_mode)
