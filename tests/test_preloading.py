"""A call in the preloading process gives what it would give here."""

import math
import os
import sys

import pytest
from samples import read_files, rent_table, run

from kaiki.core import preloading, processes
from kaiki.core.preloading import call_preloaded

REPORT = """
import contextlib, sys
from kaiki.commands.cli import main
from kaiki.core import preloading
preloading.spare_cores = lambda: int(sys.argv[1])
with contextlib.suppress(SystemExit):
    main(["report", "rent.csv", "-y", "家賃", "--compare", "区", "--out", "out" + sys.argv[1]])
print("sklearn" in sys.modules, "seaborn" in sys.modules)
"""


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setattr(preloading, "spare_cores", lambda: 1)
    with preloading.preloading(["this"]):  # A module that prints when it is imported.
        yield


def test_calls_go_to_the_other_process(worker):
    assert call_preloaded(os.getpid) != os.getpid()
    assert call_preloaded(sorted, [1, 3, 2], reverse=True) == [3, 2, 1]


def test_a_failure_is_raised_here_and_later_calls_still_work(worker):
    with pytest.raises(ValueError):
        call_preloaded(math.sqrt, -1)
    assert call_preloaded(math.sqrt, 4) == 2


def test_without_a_worker_the_call_is_made_here():
    assert call_preloaded(os.getpid) == os.getpid()


def test_a_report_has_the_same_bytes_and_spares_its_own_process_the_imports(tmp_path):
    rent_table(60).to_csv(tmp_path / "rent.csv", index=False)
    loaded = [run(sys.executable, "-c", REPORT, cores, cwd=tmp_path).splitlines()[-1] for cores in "01"]
    assert loaded == ["True True", "False False"]
    assert read_files(tmp_path / "out0") == read_files(tmp_path / "out1")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness.")
def test_imports_that_are_not_urgent_give_way(monkeypatch):
    monkeypatch.setattr(preloading, "spare_cores", lambda: 1)
    with preloading.preloading(["this"], is_urgent=False):
        assert call_preloaded(os.nice, 0) == min(os.nice(0) + processes.NICENESS, 19)
