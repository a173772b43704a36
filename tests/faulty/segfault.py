import ctypes

from mk_tourney.bots import Bot


class Segfault(Bot):
    """Reads address zero."""

    def decide(self, state):
        ctypes.string_at(0)
