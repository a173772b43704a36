"""A replay's commentary."""

import shutil
import subprocess
import sys

from support import run

from mk_tourney.bots.evaluator.trained import FOLDER

WITH_OTHER_WEIGHTS = """
import pathlib
from mk_tourney.bots.evaluator import trained
trained.network_for.__defaults__ = (pathlib.Path(),)
from mk_tourney.harness.cli import main
main()
"""


def test_a_game_with_cards_that_the_evaluator_lacks_is_told_without_chances(tmp_path):
    run("cheese", "raider", "--expansion=harbor", "--games=2", "--trusted", cwd=tmp_path)
    shutil.copy(FOLDER / "two_seats.npz", tmp_path / "expansions.npz")
    command = sys.executable, "-c", WITH_OTHER_WEIGHTS, "replay", "out", "1"
    told = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Coins:" in told and "Win chance" not in told
