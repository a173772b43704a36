"""A report as terminal text, Markdown, CSV, JSON and pages, and reading those files back.
outputs.py lists the files of a published folder.
"""
