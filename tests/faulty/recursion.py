from mk_tourney.bots import Bot


class Recursion(Bot):
    """Asks itself."""

    def decide(self, state):
        return self.decide(state)
