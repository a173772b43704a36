import os

import pytest

from mk_tourney.engine import COMPILED


def test_the_build_is_the_one_that_ci_means_to_test():
    """A build that fails falls back without a sound, so CI would test one of the two twice."""
    is_interpreted = os.environ.get("MK_TOURNEY_INTERPRETED") == "1"
    if not is_interpreted and not os.environ.get("CI"):
        pytest.skip("outside CI, either build will do")
    assert COMPILED is not is_interpreted
