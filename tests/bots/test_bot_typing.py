"""A bot author's type checker sees the API's real types."""

import os
import subprocess
import sys
from pathlib import Path

import mk_tourney.bots

GOOD = """
from mk_tourney.bots import CARDS, Action, Bot, ShoppingList, State, hookimpl
from mk_tourney.bots.testing import ask, position

class Mine(Bot):
    name = "mine"

    def choose_build(self, state: State) -> str | None:
        if state.me.coins > CARDS["mine"].cost and state.market["mine"]:
            return "mine"
        return state.next_purchase(ShoppingList(("ranch", 2), "train_station"))

    def decide(self, state: State) -> Action:
        return self.rng.choice(state.legal_actions())

@hookimpl
def mk_tourney_bots() -> list[type[Bot]]:
    return [Mine]

answer: str = ask(Mine, position("tv", opponents=[{"coins": 1}]))
"""
BAD = """
from mk_tourney.bots import Bot, State

class Mine(Bot):
    def choose_dice(self, state: State) -> int:
        return state.me.coin
"""


def test_a_bot_type_checks_outside_the_checkout(tmp_path):
    (tmp_path / "good.py").write_text(GOOD)
    (tmp_path / "bad.py").write_text(BAD)
    # On PYTHONPATH, as in site-packages, mypy reads a package only if it has py.typed.
    installed = str(Path(mk_tourney.bots.__file__).parents[2])
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "good.py", "bad.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": installed, "MYPYPATH": ""},
        capture_output=True,
        text=True,
    )
    assert "good.py" not in checked.stdout
    assert '"Town" has no attribute "coin"' in checked.stdout
    assert "checked 2 source files" in checked.stdout
