from mk_tourney.bots import Bot


class Entry(Bot):
    def choose_build(self, state):
        raise KeyError("oops")
