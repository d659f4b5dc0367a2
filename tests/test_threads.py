"""Linear algebra runs on one thread, and a user's process gets its own setting back."""

import scipy.linalg  # noqa: F401
import threadpoolctl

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
