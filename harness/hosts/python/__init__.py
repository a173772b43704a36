"""What runs beside a Python bot: loading it, asking it, and describing its errors.
This code shares a process with a stranger's, so nothing that it reports is trusted.
"""
