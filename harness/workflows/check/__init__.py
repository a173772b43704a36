"""`mk-tourney check`: the trials that a submission goes through, and what they show."""
