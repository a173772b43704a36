"""A winner's chance and the derivatives of its log, given its lead over each loser.

Everything is in units of beta: a player performs at its strength plus N(0, 1) and the highest
performance wins. As in TrueSkill, v is the normal density over the normal distribution function.
"""

import math
from functools import cache

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from mk_tourney.harness.ratings._games import Floats, Ints
from mk_tourney.harness.ratings._trueskill import ENVIRONMENT

# An upset across this lead has a chance of 1e-17. Larger leads count as this one, which also
# keeps a product of four distribution functions far from underflow.
_MAX_LEAD = 12
_NODES = 24
_NODE_REACH = 9  # no quadrature node lies further from zero
_STEPS_PER_UNIT = 256


def chance(leads: Floats) -> Floats:
    """Map leads[loser, game] to the winner's chance in each game."""
    _, node_weights, cdf_rows, _ = _quadrature()
    row, fraction = _locate(leads.clip(-_MAX_LEAD, _MAX_LEAD), _MAX_LEAD)
    beats_all = _interpolate(cdf_rows, row, fraction[..., np.newaxis]).prod(axis=0)
    return np.asarray(np.average(beats_all, axis=1, weights=node_weights))


def derivatives(leads: Floats) -> tuple[Floats, Floats]:
    """Map leads[loser, game] to the gradient, and the negative Hessian [loser, loser, game]."""
    leads = leads.clip(-_MAX_LEAD, _MAX_LEAD)
    return _one_loser(leads) if len(leads) == 1 else _several_losers(leads)


def _one_loser(leads: Floats) -> tuple[Floats, Floats]:
    t = leads / math.sqrt(2)
    v = _interpolate(_v_table(), *_locate(t, _MAX_LEAD + _NODE_REACH))
    return v / math.sqrt(2), (v * (v + t) / 2)[np.newaxis]


def _several_losers(leads: Floats) -> tuple[Floats, Floats]:
    """Integrate over the winner's luck z, which must beat every loser at once."""
    z, node_weights, cdf_rows, v_rows = _quadrature()
    row, fraction = _locate(leads, _MAX_LEAD)
    fraction = fraction[..., np.newaxis]
    v = _interpolate(v_rows, row, fraction)  # [loser, game, node]
    mass = _interpolate(cdf_rows, row, fraction).prod(axis=0)
    mass *= node_weights
    mass /= np.einsum("gn->g", mass)[:, np.newaxis]

    weighted_v = v * mass
    gradient = np.einsum("lgn->lg", weighted_v)
    information = gradient[:, np.newaxis] * gradient
    for loser in range(len(leads)):
        # E[w] - E[v^2], since w = v * (v + z + lead).
        information[loser, loser] += np.einsum("gn,n->g", weighted_v[loser], z)
        information[loser, loser] += leads[loser] * gradient[loser]
        for other in range(loser):
            information[loser, other] -= np.einsum("gn,gn->g", weighted_v[loser], v[other])
            information[other, loser] = information[loser, other]
    return gradient, information


def _grid(reach: int) -> Floats:
    # One point past the end, so that `reach` itself has a right-hand neighbour.
    return np.arange(2 * reach * _STEPS_PER_UNIT + 2, dtype=np.float64) / _STEPS_PER_UNIT - reach


def _locate(points: Floats, reach: int) -> tuple[Ints, Floats]:
    position = (points + reach) * _STEPS_PER_UNIT
    row = position.astype(np.int64)
    return row, position - row


def _interpolate(table: Floats, row: Ints, fraction: Floats) -> Floats:
    below, values = table.take(row, axis=0), table.take(row + 1, axis=0)
    values -= below
    values *= fraction
    values += below
    return values


@cache
def _v_table() -> Floats:
    return np.array([ENVIRONMENT.v_win(t, 0) for t in _grid(_MAX_LEAD + _NODE_REACH).tolist()])


@cache
def _quadrature() -> tuple[Floats, Floats, Floats, Floats]:
    """Nodes, their weights, and tables [lead, node] of the distribution function and of v.

    A row holds all nodes for one lead, so a game costs one look-up a loser instead of 24.
    """
    z, node_weights = hermegauss(_NODES)
    t, v = _grid(_MAX_LEAD + _NODE_REACH), _v_table()
    log_cdf = -(t * t + math.log(2 * math.pi)) / 2 - np.log(v)
    points = _grid(_MAX_LEAD)[:, np.newaxis] + z
    return (z, node_weights, np.exp(np.interp(points, t, log_cdf)), np.interp(points, t, v))
