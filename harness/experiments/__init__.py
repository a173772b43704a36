"""For an author's own scripts: bots that play in her process, with no sandbox and no limits.

Nothing else in the harness imports this, because a command never imports a bot.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from os import PathLike
from typing import TYPE_CHECKING

from mk_tourney.engine import Rules
from mk_tourney.harness.experiments.game import PlayedGame, play_game
from mk_tourney.harness.experiments.loading import BotLike, load_bot

if TYPE_CHECKING:
    from mk_tourney.harness.experiments.environment import AgainstBots

__all__ = ["PlayedGame", "gym_env", "load_bot", "play_game"]


def gym_env(
    against: BotLike | Sequence[BotLike], players: int = 2, rules: Rules | None = None
) -> "AgainstBots":
    """Return a Gymnasium environment against some bots. It needs the `rl` extra."""
    if find_spec("gymnasium") is None:
        raise ModuleNotFoundError(
            "gym_env() needs Gymnasium, the 'rl' extra: pip install gymnasium", name="gymnasium"
        )
    from mk_tourney.harness.experiments.environment import AgainstBots

    several = [against] if isinstance(against, str | PathLike | type) else against
    return AgainstBots(several, players, rules)
