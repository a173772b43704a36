"""From a name, file, folder or plugin to a private copy of its files, with a fingerprint.
Nothing here imports a bot.
"""
