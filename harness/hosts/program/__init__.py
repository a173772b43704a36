"""A bot that is a program of its own: finding its runtime, building it, and the line protocol.
docs/protocol.md is the specification.
"""
