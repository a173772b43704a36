"""Exact pairing at two seats, for the rounds in which swapping leaves a rematch."""

import importlib
from collections.abc import Sequence

Meetings = Sequence[Sequence[int]]  # [bot][bot], with bots numbered best first

_BYE = -1
# Partners offered to each bot besides those it has never met. The matching is slow on large
# graphs, and these only choose among rematches that cannot be avoided.
_SPARE_PARTNERS = 12


def match_exactly(
    pairs: list[list[int]], may_rest: Sequence[int], meetings: Meetings
) -> list[list[int]]:
    """Improve on `pairs`: no rematch if that can be done. One of `may_rest` gets the bye, if any.

    Among pairings with equally few meetings, the bye goes lowest and then partners are closest.
    """
    size = len(meetings)
    if not any(meetings[one][other] for one, other in pairs):
        return pairs
    fewest = min(min(row[:bot]) for bot, row in enumerate(meetings) if bot)
    if all(meetings[one][other] == fewest for one, other in pairs):
        return pairs

    offered = {
        (min(pair), max(pair)) for pair in pairs
    }  # so that a full pairing always exists
    for bot, row in enumerate(meetings):
        partners = sorted(
            (met, abs(other - bot), other) for other, met in enumerate(row)
        )
        partners.remove((0, 0, bot))
        for _, _, other in partners[: max(row.count(0) - 1, _SPARE_PARTNERS)]:
            offered.add((min(bot, other), max(bot, other)))
    # Each scale outweighs any total of the ones below it.
    costs = [(a, b, meetings[a][b] * size**3 + b - a) for a, b in sorted(offered)]
    costs += [(bot, _BYE, (size - 1 - bot) * size**2) for bot in may_rest]

    networkx = importlib.import_module("networkx")  # slow to import, and seldom needed
    graph = networkx.Graph()
    graph.add_weighted_edges_from(costs)
    return [
        list(pair) for pair in networkx.min_weight_matching(graph) if _BYE not in pair
    ]
