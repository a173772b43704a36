import sys

from mk_tourney.bots import Bot


class SysExit(Bot):
    """Leaves."""

    def decide(self, state):
        sys.exit(3)
