"""Keeps a folder to one command at a time, on any machine that shares it."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import STORE_NAME

LOCK_NAME = f"{STORE_NAME}.lock"


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock is on a file that is open for writing, because NFS passes on no other kind."""
    file = folder / LOCK_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise UsageError(f"cannot use {folder} as a folder: {why}. Choose another --out.") from None
    if not os.access(folder, os.W_OK):
        raise UsageError(f"the folder {folder} is read-only. Choose another --out.")
    while True:
        with file.open("ab") as lock:
            _take(lock.fileno(), folder)
            # The last holder may have removed this file between our opening and locking it.
            if file.exists() and os.path.samestat(file.stat(), os.fstat(lock.fileno())):
                try:
                    yield
                finally:
                    file.unlink(missing_ok=True)
                return


def _take(descriptor: int, folder: Path) -> None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)  # it ends with the process
    except BlockingIOError:
        raise UsageError(
            f"the folder {folder} is busy: another run is using it. Wait, or choose another "
            f"--out. `mk-tourney leaderboard {folder}` shows how far it has come."
        ) from None
    except OSError as error:
        raise UsageError(
            f"the file system of {folder} has no working locks ({error.strerror}), so two runs "
            "could spoil the store. Choose an --out on a local disk, such as under /var/tmp."
        ) from None
