from mk_tourney.bots import Bot


class SyntaxSlip(Bot)
    pass
