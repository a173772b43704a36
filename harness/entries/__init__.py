"""From a name, file, folder, archive or plugin to a private copy of an entry's files, and its name.
Nothing here imports a bot.
"""
