"""The strongest house bot. docs/strategy.md says how it plays and how to train it again."""

from mk_tourney.bots import Action, Bot, State
from mk_tourney.bots.evaluator.search import Search
from mk_tourney.bots.evaluator.trained import network_for


class Champion(Bot):
    """Looks ahead over the dice, and rates what it finds with a network trained by self-play."""

    def decide(self, state: State) -> Action:
        return Search(network_for(state), state.active).choose(state, 2, 3, 0.01)
