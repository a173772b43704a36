"""A bot behind the `Player` boundary: starting its process, talking to it and timing it.
What runs inside that process is in a subpackage for each kind of host.
"""
