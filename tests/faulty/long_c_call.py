from mk_tourney.bots import Bot


class LongCCall(Bot):
    """Stays in one C call."""

    def decide(self, state):
        sum(range(10**15))
