from mk_tourney.bots import Bot


class Exception(Bot):
    """Divides by zero."""

    def decide(self, state):
        return state.legal_actions()[1 // 0]
