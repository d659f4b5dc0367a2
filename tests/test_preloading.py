"""A call in the preloading process gives what it would give here."""

import math
import os

import pytest

from kaiki.core import preloading
from kaiki.core.preloading import call_preloaded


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
