"""`mk-tourney verify`: holds results against the seed and the rules. It runs no bot's code."""
