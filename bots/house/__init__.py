"""The bots that ship with mk-tourney, one file each. Copy one to start your own."""
