"""A launcher that cannot do its work says so, however often it is asked, and leaks nothing."""

import contextlib

import psutil
import pytest

from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.hosts.process import HostProcess
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.limits import Limits


def test_a_failed_start_leaks_no_descriptor(tmp_path):
    launcher = Launcher(Limits())
    launcher.close()
    launcher.folder = tmp_path
    before = psutil.Process().num_fds()
    with pytest.raises(TourneyError):
        HostProcess(launcher, Source("plugin", "", ""), bytearray())
    assert psutil.Process().num_fds() == before


def test_a_missing_layer_is_refused_every_time(tmp_path, monkeypatch):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.syspath_prepend(tmp_path)
    with contextlib.closing(Launcher(Limits(require_sandbox=True))) as launcher:
        for _ in range(2):
            with pytest.raises(TourneyError, match=r"lacks .*seccomp"):
                _ = launcher.layers
