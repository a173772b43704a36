"""Turns finished games into figures and words: the leaderboard, replays, the test of a duel.
It writes to the store only what a report must remember: its games' numbers, and its history.
"""
