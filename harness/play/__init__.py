"""Plays games: the referee, the bots' hosts and their sandbox, and the pools of workers."""
