"""Turns finished games into figures and words: the leaderboard, replays, the test of a duel.
It only reads.
"""
