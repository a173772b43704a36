import os

from mk_tourney.bots import Bot


class ClosesDescriptors(Bot):
    """Closes every descriptor."""

    def decide(self, state):
        os.closerange(0, 64)
        return state.legal_actions()[0]
