"""Which games the store lacks, handing them to an executor, and who is disqualified.
The result never depends on the order in which games finish.
"""
