from mk_tourney.bots import Bot


class MemoryHog(Bot):
    """Hoards memory."""

    def decide(self, state):
        hoard = []
        while True:
            hoard.append(b"x" * 50_000_000)
