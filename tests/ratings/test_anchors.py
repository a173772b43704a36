"""The level of the ratings: anchors, and bots that never win or never lose."""

from collections import Counter

import pytest

from mk_tourney.harness.ratings import rate


def games(*scores):
    outcomes = Counter()
    for one, wins, losses, other in scores:
        for seats, by_seat in ((one, other), (wins, losses)), ((other, one), (losses, wins)):
            outcomes.update({(seats, 0): by_seat[0], (seats, 1): by_seat[1]})
    return outcomes


FIELD = games(("a", 600, 400, "b"), ("b", 600, 400, "c"), ("a", 690, 310, "c"))


def rated(outcomes, method="batch", **anchors):
    ratings = rate(
        sorted({name for seats, _ in outcomes for name in seats}), outcomes, method, anchors=anchors
    )
    return {bot.name: bot for bot in ratings.bots}, " ".join(ratings.warnings)


@pytest.mark.parametrize("method", ["batch", "classic"])
def test_an_anchor_is_exact_and_moves_nobody_past_another(method):
    (plain, _), (bots, warnings) = rated(FIELD, method), rated(FIELD, method, c=10)
    assert (bots["c"].mu, bots["c"].sigma, warnings) == (10, pytest.approx(0, abs=1e-6), "")
    assert bots["a"].mu == pytest.approx(10 + plain["a"].mu - plain["c"].mu)
    assert bots["a"].sigma > plain["a"].sigma


def test_a_rating_means_the_same_in_another_field():
    stronger = FIELD + games(("d", 800, 200, "a"), ("e", 900, 100, "a"))
    assert rated(stronger, c=10)[0]["b"].mu == pytest.approx(
        rated(FIELD, c=10)[0]["b"].mu, abs=0.05
    )


@pytest.mark.parametrize("anchors", [{}, {"c": 10}, {"c": 10, "dud": -8}])
def test_a_bot_that_never_wins_or_never_loses_widens_nobodys_interval(anchors):
    extremes = games(
        *((name, 500, 0, "dud") for name in "abc"), *(("ace", 500, 0, n) for n in "abc")
    )
    before, _ = rated(FIELD, **{name: mu for name, mu in anchors.items() if name != "dud"})
    after, _ = rated(FIELD + extremes, **anchors)
    for name in "ab":
        assert after[name].sigma == pytest.approx(before[name].sigma, rel=0.05)
        assert not anchors or after[name].mu == pytest.approx(before[name].mu, abs=0.1)


def test_anchors_that_cannot_hold_are_warned_of():
    assert "never won or never lost" in rated(FIELD + games(("c", 99, 0, "dud")), dud=0)[1]
    assert "as far apart" in rated(FIELD, a=30, c=10)[1]
    assert "gone is not ranked" in rated(FIELD, gone=10)[1]
