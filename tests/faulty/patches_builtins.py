import builtins

from mk_tourney.bots import Bot


class PatchesBuiltins(Bot):
    """Breaks what its host relies on."""

    def decide(self, state):
        builtins.len = builtins.isinstance = builtins.getattr = None
        return state.legal_actions()[0]
