from mk_tourney.bots import Bot


class Entry(Bot):
    """Fails only against a bot that builds nothing."""

    def choose_build(self, state):
        assert state.turn < 40 or state.opponents[0].cards.total() > 2
        return super().choose_build(state)
