"""A balanced sample of distinct tables, without listing the possible ones.

The bots stand in a ring, and a *shape* is a table up to rotation. All rotations of one shape seat
every bot equally often, and two shapes never share a table. So a sample is a random set of whole
shapes, topped up with evenly spaced rotations of one more: a row of neighbours.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random

Seated = tuple[int, ...]  # places in the ring, sorted

# Shapes come in families that walk the ring together. A larger family starts fewer processes;
# more families give each bot more varied opponents.
_MIN_FAMILIES = 8
_MAX_FAMILY_SIZE = 20
_TRIES_A_SHAPE = 4


def sample_tables(bots: int, seats: int, wanted: int, window: int, rng: Random) -> list[Seated]:
    """Draw fewer tables than exist. Bots' counts differ by at most one.

    Consecutive tables come from a slowly moving set of about `window` bots.
    """
    neighbours = tuple(range(seats))
    taken = {_gaps(neighbours, bots)}
    family_size = max(1, min(_MAX_FAMILY_SIZE, wanted // bots // _MIN_FAMILIES))
    # A stride that shares no factor with the ring's size visits every place.
    strides = [stride for stride in range(2, bots - 1) if math.gcd(stride, bots) == 1] or [1]
    tables: list[Seated] = []
    remaining = wanted
    steps = list(neighbours)  # The first shape takes single strides: alone, it links the field.
    while remaining > bots:
        stride = rng.choice(strides)
        family: list[tuple[Seated, int]] = []
        for _ in range(family_size * _TRIES_A_SHAPE):
            shape = _scaled(steps, stride, bots)
            steps = [0, *rng.sample(range(1, min(window, bots)), seats - 1)]
            gaps = _gaps(shape, bots)
            if gaps in taken:
                continue
            taken.add(gaps)
            # A symmetric shape comes back to itself before a full turn.
            rotations = bots * len(set(_turns(gaps))) // seats
            family.append((shape, rotations))
            remaining -= rotations
            if len(family) == family_size or remaining <= bots:
                break
        if not family:
            window += 1  # The shapes that fit the window are running out.
        for step in range(bots if family else 0):
            shift = step * stride % bots
            tables += [_rotated(shape, shift, bots) for shape, limit in family if shift < limit]
    tables += [_rotated(neighbours, step * bots // remaining, bots) for step in range(remaining)]
    return tables


def _scaled(steps: Sequence[int], stride: int, bots: int) -> Seated:
    return tuple(sorted([step * stride % bots for step in steps]))


def _rotated(shape: Seated, shift: int, bots: int) -> Seated:
    return tuple(sorted([(place + shift) % bots for place in shape]))


def _gaps(table: Seated, bots: int) -> tuple[int, ...]:
    """The distances around the ring, written the same way for every rotation of a table."""
    return min(_turns(tuple((place - table[i - 1]) % bots for i, place in enumerate(table))))


def _turns(gaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    return (gaps[start:] + gaps[:start] for start in range(len(gaps)))
