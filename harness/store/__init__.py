"""A tournament's private files: the SQLite store with its migrations, and the bots' logs.
No other package holds SQL.
"""
