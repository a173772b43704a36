"""Where a batch is played: in local worker processes, or on a cluster.
Both are an `Executor`, as tasks.py defines it.
"""
