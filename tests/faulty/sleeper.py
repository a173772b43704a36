import time

from mk_tourney.bots import Bot


class Sleeper(Bot):
    """Sleeps."""

    def decide(self, state):
        time.sleep(3600)
