"""Checks --scheduler without importing Dask, which is slow to import and may be missing."""

import re
from importlib.util import find_spec

from mk_tourney.harness.errors import UsageError

_ADDRESS = re.compile(
    r"(?:(?:tcp|tls)://)?(?:[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[0-9a-f:.]+\]):([0-9]{1,5})/?",
    re.IGNORECASE,
)


def usable_address(given: str) -> str:
    """Return a scheduler's address as Dask wants it, or raise UsageError.

    >>> usable_address("TCP://Head:8786/")
    'tcp://head:8786'
    """
    match = _ADDRESS.fullmatch(given.strip())
    if not match or not 0 < int(match[1]) < 65536:
        raise UsageError(
            f"--scheduler must be tcp://HOST:PORT or tls://HOST:PORT, not {given[:100]!r}. "
            "`dask scheduler` prints its address when it starts."
        )
    if find_spec("distributed") is None:
        raise UsageError("--scheduler needs Dask, the extra `cluster`: pip install distributed")
    return match[0].lower().removesuffix("/")
