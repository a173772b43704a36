"""What a release stored or offered still works. These tests and their data stay for good."""

import json
import shutil

import pytest
import release
from support import mk, run

RELEASE = release.HERE / "b114cb3"
STORES = [name for name in release.RUNS if name != "published"]


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def never_won(entry):
    return entry.get("rank") and entry["wins"] == 0


def assert_holds(now, then, path="leaderboard", corrected=()):
    """Today's document has all that the release's had. It may have more, and other wording."""
    if isinstance(then, list) and any(isinstance(e, dict) and never_won(e) for e in then):
        corrected = "sigma", "low", "high"  # there, such a bot widened every other's interval
    if isinstance(then, dict):
        for key in then.keys() - {"version", "reason", "traceback", *corrected}:
            assert_holds(now[key], then[key], f"{path}.{key}", corrected)
        assert bool(now.get("reason")) == bool(then.get("reason")), path
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for at, item in enumerate(then):
            assert_holds(now[at], item, f"{path}[{at}]", corrected)
    else:
        assert now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then), path


@pytest.fixture
def out(name, tmp_path):
    return shutil.copytree(RELEASE / name, tmp_path / "out")


def printed(folder):
    return json.loads(mk("leaderboard", folder, "--format=json", cwd=folder, expect=0).stdout)


@pytest.mark.parametrize("name", release.RUNS)
def test_it_opens_whole_and_is_published_again(name, out, tmp_path):
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    mk("leaderboard", out, "--export", "site", cwd=tmp_path, expect=0)
    for folder in out, tmp_path / "site":
        assert_holds(printed(folder), recorded(name))
        told = "".join(mk("replay", folder, *game, cwd=out, expect=0).stdout for game in ([], [2]))
        lines = (line.split() for line in told.splitlines())  # `in` moves on through them
        for line in (RELEASE / f"{name}.replay.txt").read_text().splitlines():
            assert line.split() in lines
    assert before == {file.name: file.read_bytes() for file in out.iterdir()}


@pytest.mark.parametrize("name", STORES)
@pytest.mark.slow
def test_it_resumes_to_the_same_result_and_grows(name, out, tmp_path):
    missing = recorded(name)["missing_games"]
    resumed = run(*release.RUNS[name], cwd=tmp_path)
    assert_holds(
        resumed.entries, finished := recorded(name + ".finished" * bool(missing))["entries"]
    )
    if not any(entry["status"] == "disqualified" for entry in finished):
        assert resumed.played == missing
    grown = run(*release.RUNS[name], "raider", cwd=tmp_path)
    direct = run(*release.RUNS[name], "raider", cwd=tmp_path, out="direct")
    assert grown.document["games"] == direct.document["games"]
    for one, other in zip(grown.entries, direct.entries, strict=True):
        assert one | {"first_faults": None} == other | {"first_faults": None}
    assert grown.played < direct.played or "swiss" in name


def test_the_same_seed_gives_the_same_games(tmp_path):
    assert_holds(run(*release.RUNS["round-robin"], cwd=tmp_path).document, recorded("round-robin"))


def test_every_public_name_flag_and_key_is_still_there(tmp_path):
    run(*release.RUNS["disqualified-swiss"], cwd=tmp_path)
    today = {*release.names(), *release.flags(), *release.output_keys(tmp_path / "out")}
    assert set((RELEASE / "public.txt").read_text().splitlines()) <= today
