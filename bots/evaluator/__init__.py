"""What a position is worth. All of this is internal: bots call `mk_tourney.bots.win_chances`."""
