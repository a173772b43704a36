"""One model of a tournament's settings, and how flags and config files become it.
The store keeps that same model.
"""
