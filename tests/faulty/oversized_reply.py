import os

from mk_tourney.bots import Bot


class OversizedReply(Bot):
    """Sends without end."""

    def decide(self, state):
        while True:
            os.write(4, b"\xff" * 65536)
