from mk_tourney.bots import Action, Bot


class IllegalAnswer(Bot):
    """Builds what it cannot pay for."""

    def decide(self, state):
        return Action.parse("build radio_tower")
