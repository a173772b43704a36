"""Plays one batch of games: the true states, the dice, and the forfeit that a fault costs.
It meets a bot only as a `Player`.
"""
