import os

from mk_tourney.bots import Bot


class OsExit(Bot):
    """Leaves at once."""

    def decide(self, state):
        os._exit(7)
