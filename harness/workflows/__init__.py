"""What a command does from start to end: finding the bots, `run`, `duel` and `check`.
Each joins the layers below, and knows nothing of click.
"""
