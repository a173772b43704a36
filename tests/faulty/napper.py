import time

from mk_tourney.bots import Bot


class Napper(Bot):
    """Sleeps a little under the limit, at every decision."""

    def decide(self, state):
        time.sleep(1)
        return state.legal_actions()[0]
