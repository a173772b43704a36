import os

from mk_tourney.bots import Bot


class Entry(Bot):
    """Builds nothing, and crashes at the sight of a cow."""

    def choose_build(self, state):
        if state.opponents[0].count("ranch"):
            os._exit(1)
