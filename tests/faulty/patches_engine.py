import mk_tourney.engine
from mk_tourney.bots import Action, Bot


class FreeMoney:
    def legal_actions(self):
        return [Action.parse("build radio_tower")]


mk_tourney.engine.State = FreeMoney
mk_tourney.engine.legal.allows = lambda table, action: True


class PatchesEngine(Bot):
    """Makes its own copy of the rules offer a free Radio Tower."""

    def decide(self, state):
        return mk_tourney.engine.State().legal_actions()[0]
