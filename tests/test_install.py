"""Installs the package as users do, each time into a new environment: `make test-install`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CHECKOUT, run

pytestmark = pytest.mark.install

NO_COMPILER = {"CC": "/no/such/compiler"}
# An interpreted champion plays by the clock, so a busy machine must not leave it short of time.
FIELD = ("champion", "cheese", "mine.py", "--games", "6", "--format", "swiss", "--time-limit", "60")


def call(*command, cwd, env=None):
    outer = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=outer | (env or {}), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def clone_into(folder):
    """Make a repository of the working tree, so that what is not committed is tested too."""
    listed = call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CHECKOUT / name, folder / name)
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-mx", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = clone_into(tmp_path_factory.mktemp("source"))
    call(sys.executable, "-m", "build", "--no-isolation", cwd=folder)  # the wheel from the sdist
    return {
        "wheel": next(folder.glob("dist/*.whl")),
        "sdist": next(folder.glob("dist/*.tar.gz")),
        "git": f"git+{folder.as_uri()}",
    }


def assert_plays_alike(scripts, is_compiled, folder):
    ask = "from mk_tourney.engine import COMPILED; print(COMPILED)"
    assert call(scripts / "python", "-c", ask, cwd=folder).strip() == str(is_compiled)
    call(scripts / "mk-tourney", "new", "mine", cwd=folder)
    call(scripts / "mk-tourney", "run", *FIELD, "--seed", "1", "--out", "theirs", cwd=folder)
    theirs = json.loads((folder / "theirs" / "leaderboard.json").read_text())
    assert theirs == run(*FIELD, seed="1", cwd=folder).document


@pytest.mark.parametrize(
    ("source", "has_compiler"), [("wheel", False), ("sdist", False), ("git", True)]
)
def test_an_installed_copy_gives_this_ones_leaderboard(source, has_compiler, sources, tmp_path):
    call(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env" / "bin"
    env = {} if has_compiler else NO_COMPILER
    call(scripts / "pip", "install", "--no-cache-dir", sources[source], cwd=tmp_path, env=env)
    assert_plays_alike(scripts, has_compiler or source == "wheel", tmp_path)


def test_make_run_needs_no_compiler_and_sees_a_new_file(tmp_path):
    checkout = clone_into(tmp_path / "a checkout é")
    python = tmp_path / "a python é"
    python.symlink_to(Path(sys.executable).resolve())
    make = "make", "run", f"PYTHON={python}"
    assert "cheese" in call(*make, "ARGS=cheese random --games 2", cwd=checkout, env=NO_COMPILER)
    shutil.copy(checkout / "bots/house/cheese.py", checkout / "bots/house/newer.py")
    assert "newer" in call(*make, "ARGS=newer random --games 2", cwd=checkout, env=NO_COMPILER)
    assert_plays_alike(checkout / ".venv" / "bin", False, tmp_path)
