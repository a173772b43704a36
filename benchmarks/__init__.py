"""Measurements of speed and strength. docs/ gives their current results."""
