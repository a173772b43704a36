from mk_tourney.bots import Bot


class BusyLoop(Bot):
    """Thinks for ever."""

    def decide(self, state):
        while True:
            pass
