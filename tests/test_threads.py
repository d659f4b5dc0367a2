"""Linear algebra runs on one thread, and a user's process gets its own setting back."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import scipy.linalg  # noqa: F401
import threadpoolctl
from samples import read_files, rent_table

import kaiki
from kaiki.core.threads import BLAS_VARIABLES, one_blas_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_is_lifted_afterwards_and_yields_to_the_environment(monkeypatch):
    for name in BLAS_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    with threadpoolctl.threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        with one_blas_thread():
            assert blas_threads() <= {1}
        assert blas_threads() == before
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
        with one_blas_thread():
            assert blas_threads() == before


def test_reports_in_several_threads_agree_and_leave_the_process_as_it_was(monkeypatch, tmp_path):
    for name in BLAS_VARIABLES:
        monkeypatch.delenv(name, raising=False)

    def pages(name):
        frame = rent_table(60)[["区", "家賃（万円）"]]
        kaiki.report(frame, "家賃", tmp_path / name, compare="区", languages="en")
        return read_files(tmp_path / name)

    def settings():
        return matplotlib.rcParams.copy(), list(warnings.filters), blas_threads()

    matplotlib.get_backend()
    with threadpoolctl.threadpool_limits(2, user_api="blas"):
        before = settings()
        with ThreadPoolExecutor(3) as pool:
            together = list(pool.map(pages, "abc"))
        assert settings() == before
    assert together == [pages("alone")] * 3
