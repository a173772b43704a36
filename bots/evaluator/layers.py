"""One layer of a network, where nearly all of an evaluation's time goes.

This module is never compiled: compiled modules inline the C version in layers.pxd instead.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

BLOCK = 32  # a layer's units come in whole blocks
MOST_UNITS = 256


def forward(
    weights: Matrix, inputs: list[float], bias: list[float], floor: float, out: list[float]
) -> None:
    """Set `out` to `max(floor, bias + inputs @ weights)`."""
    sources, units = weights.shape
    out[:units] = np.maximum(np.array(inputs[:sources]) @ weights + bias[:units], floor).tolist()


def zeros(length: int) -> list[float]:
    """Return what stands in for a C array in the interpreted build."""
    return [0.0] * length
