"""The pluggy hook through which every bot reaches the harness."""

from collections.abc import Iterable

import pluggy

from mk_tourney.bots.bot import Bot

PROJECT = "mk_tourney"  # also the entry-point group

hookimpl = pluggy.HookimplMarker(PROJECT)
_hookspec = pluggy.HookspecMarker(PROJECT)


@_hookspec
def mk_tourney_bots() -> Iterable[type[Bot]]:
    """Return the bot classes that this plugin offers."""
    return ()
