"""For an author's own scripts: bots that play in her process, with no sandbox and no limits.

Nothing else in the harness imports this, because a command never imports a bot.
"""
