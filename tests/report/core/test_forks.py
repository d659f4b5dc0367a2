import os
import sys
import time

import pytest
from samples import rent_table

import kaiki
from kaiki.analyses import ols
from kaiki.core.forks import in_fork

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks")


def test_the_work_is_done_in_another_process():
    with in_fork(os.getpid) as wait:
        assert wait() not in (None, os.getpid())


@pytest.mark.parametrize("work", [lambda: 1 / 0, lambda: os._exit(1), lambda: [bytes(10**6), lambda: "no pickle"]])
def test_a_copy_that_fails_gives_nothing_and_says_nothing(work, capfd):
    with in_fork(work) as wait:
        assert wait() is None
    assert capfd.readouterr() == ("", "")


def test_the_system_may_refuse_a_copy(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    with in_fork(os.getpid) as wait:
        assert wait() is None


def test_a_users_own_process_is_never_copied(monkeypatch, tmp_path):
    monkeypatch.setattr("kaiki.core.forks.spare_cores", lambda: 1)
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    assert kaiki.report(rent_table(), "家賃（万円）", tmp_path / "out", languages=["en"], search=False).index.is_file()


def test_leaving_ends_a_copy(tmp_path):
    def linger():
        (tmp_path / "part").write_text(str(os.getpid()))
        (tmp_path / "part").rename(tmp_path / "process")
        time.sleep(600)

    with in_fork(linger):
        while not (tmp_path / "process").exists():
            time.sleep(0.01)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "process").read_text()), 0)


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("is_survey", [False, True], ids=["appendix guessed rightly", "appendix guessed wrongly"])
def test_copies_change_no_byte_of_a_report(kaiki_command, monkeypatch, tmp_path, is_survey):
    table, compute, fitted_here = rent_table(), ols.compute, []
    table.assign(**{"sampling weight": 1.1 + table.index % 7 / 3} if is_survey else {}).to_csv("rent.csv", index=False)
    monkeypatch.setattr(ols, "compute", lambda *given: fitted_here.append(True) or compute(*given))
    shared = kaiki_command("report", "rent.csv", "-y", "家賃（万円）", "--out", "shared", spare_cores=1)
    assert not fitted_here
    alone = kaiki_command("report", "rent.csv", "-y", "家賃（万円）", "--out", "alone")
    assert bool(fitted_here) != is_survey
    assert files_of(tmp_path / "shared") == files_of(tmp_path / "alone")
    assert shared.out.replace("shared", "alone") == alone.out
