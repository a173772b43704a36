from mk_tourney.bots import Action, Bot, State


class Random(Bot):
    """Takes any legal action."""

    def decide(self, state: State) -> Action:
        return self.rng.choice(state.legal_actions())
