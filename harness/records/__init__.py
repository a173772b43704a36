"""The few frozen types that cross layers, the errors that users read, and safe text.
Nothing here reads a file or starts a process.
"""
