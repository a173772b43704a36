"""Parameters, and the variants that set them."""

import json

import pytest
from support import mk, run, write_bot, write_program

from mk_tourney.bots import ShoppingList, parameter
from mk_tourney.harness import UsageError
from mk_tourney.harness.experiments import load_bot

BODY = """
    greed = parameter(0.5, 0, 1)
    dice = parameter(1, 1, 2)
    bold = parameter(False)
    style = parameter("safe", choices=["safe", "Very wild"])
    plan = parameter(ShoppingList(("ranch", 2), ("bakery", 3), "shopping_mall"))

    def choose_build(self, state):
        self.note(f"{self.greed} {self.dice} {self.bold} {self.style} {self.plan.entries[0][0]}")
        return state.next_purchase(self.plan)
"""


@pytest.fixture
def mine(tmp_path):
    return write_bot(tmp_path / "mine.py", BODY)


def notes(folder, name):
    rows = mk("games", folder, "--bot", name, "--moves", "--format=jsonl", cwd=folder, expect=0)
    return {json.loads(line)["note"] for line in rows.stdout.splitlines()} - {None}


@pytest.mark.parametrize("flags", [[], ["--trusted"]])
@pytest.mark.slow
def test_variants_are_bots_of_their_own(mine, tmp_path, flags):
    other = "mine.py:Style=very_wild,greed=.70,bold=TRUE,dice=2"
    board = run("mine.py", other, "mine.py:plan=bakery_3", "--games=2", *flags, cwd=tmp_path)
    expected = {
        "mine": "0.5 1 False safe ranch",
        "mine:greed=0.7,dice=2,bold=true,style=very_wild": "0.7 2 True Very wild ranch",
        "mine:plan=bakery_3+ranch_2+shopping_mall": "0.5 1 False safe bakery",
    }
    assert {entry["name"] for entry in board.ranked} == expected.keys()
    for name, note in expected.items():
        assert notes(tmp_path / "out", name) == {note}
    again = run("mine.py", other, "mine.py:greed=0.8", "--games=2", *flags, cwd=tmp_path)
    assert again.played == 4


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("gred=1", "no parameter 'gred' (did you mean 'greed'?)"),
        ("greed=7", "from 0 to 1, not '7' (the nearest is 1)"),
        ("greed=nan", "must be a number from 0 to 1"),
        ("greed=0,7", ". in a decimal number"),
        ("dice=1.8", "a whole number from 1 to 2, not '1.8' (the nearest is 2)"),
        ("style=save", "(did you mean 'safe'?)"),
        ("bold=maybe", "one of false, true"),
        ("plan=ranch", "(did you mean 'ranch_2'?)"),
        ("plan=ranch_2+ranch_2", "each item once"),
        ("dice=1,dice=2", "set twice"),
        ("greed", "as in greed=0.5"),
    ],
)
def test_a_wrong_name_or_value_is_refused_with_the_nearest(mine, values, message):
    with pytest.raises(UsageError) as refusal:
        load_bot(f"{mine}:{values}")
    assert message in str(refusal.value)


def test_the_refusal_comes_before_any_game(mine, tmp_path):
    done = mk("run", "mine.py:gred=1", "greedy", "--out=out", cwd=tmp_path, expect=2)
    assert "did you mean 'greed'" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "declare",
    [
        lambda: parameter(3),
        lambda: parameter(3, 0),
        lambda: parameter(3, 0, 2),
        lambda: parameter(1, 0, float("inf")),
        lambda: parameter("a", choices=["b", "c"]),
        lambda: parameter(["ranch", "ranch"]),
        lambda: parameter(ShoppingList("ranch")),
    ],
)
def test_a_declaration_that_makes_no_sense_is_refused(declare):
    with pytest.raises(ValueError, match=r"default|items"):
        declare()


def test_a_bad_declaration_is_told_with_its_line(tmp_path):
    write_bot(tmp_path / "a.py", "greed = parameter(5, 0, 1)")
    field = "import dataclasses\n@dataclasses.dataclass"
    write_bot(tmp_path / "b.py", "greed: float = parameter(0.5, 0, 1)", field)
    write_bot(tmp_path / "c.py", "n = parameter(2, 1, 5); plan = ShoppingList(('ranch', n))")
    told = mk("bots", "a.py", "b.py", "c.py", cwd=tmp_path, expect=0).stdout
    assert "a.py, line 4: ValueError: the default 5 must lie in a range" in told
    assert "greed is a dataclass field" in told
    assert "c.py, line 4: TypeError: declare a parameter in the bot's class" in told


def test_a_config_file_names_a_variant_from_its_own_folder(mine, tmp_path):
    (tmp_path / "cup.toml").write_text('bots = ["mine.py:dice=2", "random"]\ngames = 2')
    (tmp_path / "elsewhere").mkdir()
    assert run("--config=../cup.toml", cwd=tmp_path / "elsewhere")["mine:dice=2"]["games"] == 2


def test_a_program_gets_its_parameters_in_its_environment(tmp_path):
    code = """
        const said = ["GREED", "ORDER", "BOLD"].map(n => process.env[`MK_TOURNEY_PARAMETER_${n}`]);
        require("readline").createInterface({input: process.stdin})
          .on("line", l => console.log(JSON.parse(l).legal[0], "#", said.join(" ")));
    """
    with (write_program(tmp_path / "js", code, "js") / "bot.toml").open("a") as toml:
        toml.write("[parameters]\ngreed = { default = 0.5, low = 0, high = 1 }\n")
        toml.write('order = { default = ["build ranch", "roll 1"] }\nbold = { default = false }\n')
    run("js", "js:order=roll_1,bold=true", "--games=2", cwd=tmp_path)
    assert notes(tmp_path / "out", "js") == {"0.5 build ranch,roll 1 false"}
    assert notes(tmp_path / "out", "js:order=roll_1+build_ranch,bold=true") == {
        "0.5 roll 1,build ranch true"
    }
