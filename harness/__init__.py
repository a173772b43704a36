"""Runs tournaments between bots."""
