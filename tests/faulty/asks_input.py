from mk_tourney.bots import Action, Bot


class AsksInput(Bot):
    """Asks a person."""

    def decide(self, state):
        return Action.parse(input("Your move? "))
