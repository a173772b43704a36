"""`mk-tourney tune`: a search over a bot's parameters, a sweep of each, and a last comparison."""
