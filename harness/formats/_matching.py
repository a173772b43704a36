"""Exact pairing at two seats, for the rounds in which swapping leaves a rematch."""

import importlib
from collections.abc import Iterable, Sequence

Meetings = Sequence[Sequence[int]]  # [bot][bot], with bots numbered best first
Pairs = list[list[int]]

_BYE = -1
_SHORTLIST = 12  # partners a bot: weighted matching is slow on a dense graph


def match_exactly(pairs: Pairs, may_rest: Sequence[int], meetings: Meetings) -> Pairs:
    """Improve on `pairs`: no rematch if that can be done. The bye goes to one of `may_rest`."""
    if _cannot_improve(pairs, meetings):
        return pairs

    # Fewest meetings, then the lowest bye, then the closest partners: each scale outweighs any
    # total of the next. The present pairs are on offer so that a full pairing always exists.
    size = len(meetings)
    shortlisted = {(min(pair), max(pair)) for pair in (*pairs, *_shortlists(meetings))}
    costs = [(a, b, meetings[a][b] * size**3 + b - a) for a, b in sorted(shortlisted)]
    pairs = _cheapest([*costs, *((bot, _BYE, (size - 1 - bot) * size**2) for bot in may_rest)])

    strangers = {(a, b) for b in range(size) for a in range(b) if not meetings[a][b]}
    if strangers <= shortlisted or _cannot_improve(pairs, meetings):
        return pairs
    # The shortlists may have hidden the way out. Ignoring closeness keeps the full search quick.
    costs = [(a, b, meetings[a][b]) for a, b in sorted(strangers | shortlisted)]
    wider = _cheapest([*costs, *((bot, _BYE, 0) for bot in may_rest)])
    return min(pairs, wider, key=lambda found: sum(meetings[a][b] for a, b in found))


def _cannot_improve(pairs: Pairs, meetings: Meetings) -> bool:
    most = max(meetings[a][b] for a, b in pairs)
    return most == 0 or most == min(min(row[:bot]) for bot, row in enumerate(meetings) if bot)


def _shortlists(meetings: Meetings) -> Iterable[list[int]]:
    """Each bot with the partners it has met least, nearest first."""
    for bot, row in enumerate(meetings):
        partners = sorted((met, abs(other - bot), other) for other, met in enumerate(row))
        yield from ([bot, other] for _, _, other in partners[1 : _SHORTLIST + 1])


def _cheapest(costs: Iterable[tuple[int, int, int]]) -> Pairs:
    networkx = importlib.import_module("networkx")  # slow to import, and seldom needed
    graph = networkx.Graph()
    graph.add_weighted_edges_from(costs)
    return [list(pair) for pair in networkx.min_weight_matching(graph) if _BYE not in pair]
