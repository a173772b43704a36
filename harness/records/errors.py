"""The errors that a user is meant to read. Each message names the cause and the fix."""


class TourneyError(Exception):
    """The work could not be finished. The command line exits with 1."""


class UsageError(TourneyError):
    """What was asked for cannot be done as asked. The command line exits with 2."""


class Refused(TourneyError):
    """An entry cannot be taken. The text is for its author, and may be published."""
