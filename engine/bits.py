"""Sets of small numbers, held as the bits of an integer.

This module is never compiled: compiled modules inline the C versions in bits.pxd instead.
"""

# bits.pxd sets this to 1, so a module that reads it learns how it was itself built.
COMPILED: bool = False


def bit(index: int) -> int:
    return 1 << index


def has(members: int, index: int) -> bool:
    return members >> index & 1 == 1


def count(members: int) -> int:
    return members.bit_count()


def lowest(members: int) -> int:
    """Return the least member of a set that is not empty."""
    return (members & -members).bit_length() - 1


def nth(members: int, index: int) -> int:
    for _ in range(index):
        members &= members - 1
    return lowest(members)


def zeros(length: int) -> list[int]:
    """Return what stands in for a C array in the interpreted build."""
    return [0] * length
