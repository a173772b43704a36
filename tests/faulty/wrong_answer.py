from mk_tourney.bots import Bot


class WrongAnswer(Bot):
    """Answers with text."""

    def decide(self, state):
        return "build none"
