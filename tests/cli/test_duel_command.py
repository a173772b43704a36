import json
import shutil

import pytest
from support import CHECKOUT, FAULTY, mk, write_bot


def duel(*arguments, cwd):
    return json.loads(mk("duel", *arguments, "--json", "--seed", 1, cwd=cwd, expect=0).stdout)


def test_the_verdict_names_the_stronger_bot_with_its_own_win_rate(tmp_path):
    said = mk("duel", "random", "cheese", cwd=tmp_path, expect=0)
    assert said.stdout.startswith("cheese is stronger than random: it won ")
    assert float(said.stdout.partition("won ")[2].partition("%")[0]) > 85
    assert "Seed: " in said.stderr


def test_one_seed_gives_one_result_however_it_is_played(tmp_path):
    result = duel("cheese", "store_rush", "--workers", 1, cwd=tmp_path)
    assert result["games"] > 240
    assert duel("cheese", "store_rush", "--workers", 3, "--trusted", cwd=tmp_path) == result
    # Reading the clock has its games played one at a time.
    code = (CHECKOUT / "bots" / "house" / "cheese.py").read_text()
    timed = code.replace("return state.next", "return self.time_left and state.next")
    (tmp_path / "cheese.py").write_text(timed)
    assert duel("cheese.py", "store_rush", cwd=tmp_path) == result


def test_two_versions_of_a_bot_go_by_their_paths(tmp_path):
    write_bot(tmp_path / "old" / "mine.py")
    (tmp_path / "new").mkdir()
    shutil.copy(CHECKOUT / "bots" / "house" / "greedy.py", tmp_path / "new" / "mine.py")
    assert duel("old/mine.py", "new/mine.py", cwd=tmp_path)["better"] == "new/mine.py"


def test_shared_dice_make_equal_bots_split_every_pair(tmp_path):
    result = duel("cheese", "cheese", "--expansion", "harbor", cwd=tmp_path)
    assert (result["better"], result["verdict"], result["games"]) == (None, "level", 174)
    said = mk("duel", "cheese", "cheese", cwd=tmp_path, expect=0).stdout
    assert "too close to tell apart" in said
    said = mk("duel", "cheese", "cheese", "--max-games", 10, cwd=tmp_path, expect=0).stdout
    assert said.startswith("Undecided") and "--max-games" in said


def test_forfeits_are_told_and_crashes_end_it(tmp_path):
    done = mk("duel", FAULTY / "exception.py", "random", "--json", cwd=tmp_path, expect=0)
    result = json.loads(done.stdout)
    assert (result["better"], result["faults"]) == ("random", [result["games"], 0])
    assert "exception.py, line 8: ZeroDivisionError" in done.stderr
    assert "SIGSEGV" in mk("duel", FAULTY / "segfault.py", "random", cwd=tmp_path, expect=1).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["random", "--margin", "nan"], 2, "--margin must be points"),
        (["random", "--max-games", "1"], 2, "--max-games must be a whole number from 2"),
        (["two"], 2, "is needed here"),
        ([FAULTY / "syntax_error.py"], 1, "line 4: SyntaxError"),
    ],
)
def test_refusals(arguments, code, message, tmp_path):
    write_bot(tmp_path / "two" / "a.py")
    write_bot(tmp_path / "two" / "b.py")
    assert message in mk("duel", "greedy", *arguments, cwd=tmp_path, expect=code).stderr
