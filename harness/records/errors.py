"""The errors that a user is meant to read. Each message names the cause and the fix."""


class TourneyError(Exception):
    """The work could not be finished. The command line exits with 1."""


class UsageError(TourneyError):
    """What was asked for cannot be done as asked. The command line exits with 2."""
