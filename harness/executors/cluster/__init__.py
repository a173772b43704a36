"""Plays tasks on a Dask cluster.
client.py and link.py run beside the command, and worker.py in each of Dask's workers.
"""
