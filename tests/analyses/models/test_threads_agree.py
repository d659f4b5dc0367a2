"""The results do not depend on how many cores the computer has."""

import json

import numpy as np
import pandas as pd
import pytest
from fitting import linear_table

import kaiki
from kaiki.generated import post

# The work is split only from about 100,000 cells, and some of it only from 100,000 rows.
ROWS = 110_000


def large_table():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=list("abc"))
    shops = random.integers(200, size=ROWS)
    score = frame.a**2 / 2 + frame.b * frame.c + random.normal(size=200)[shops] + random.normal(size=ROWS)
    frame["c"] = frame.c.mask(random.random(ROWS) < 0.05)
    return frame.assign(kind=random.choice(list("pqr"), ROWS), shop=np.char.add("S", shops.astype(str)), y=score)


@pytest.mark.parametrize("has_classes", [False, True], ids=["a number with groups and gaps", "two classes"])
def test_one_thread_and_four_give_the_same_results(kaiki_command, monkeypatch, has_classes):
    frame, options = large_table(), ["--group", "shop"]
    if has_classes:
        frame, options = frame[["a", "b", "kind"]].assign(y=(frame.y > 0).astype(int)), ["--no-search"]
    frame.to_parquet("large.parquet")
    printed = []
    for cores in (1, 4):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        finished = kaiki_command("report", "large.parquet", "-y", "y", "--json", *options)
        assert finished.status == 0, finished.err
        printed.append(json.loads(finished.out))
    assert printed[0]["analyses"]["model"]["rows_used"] == ROWS
    assert printed[0] == printed[1]


def test_a_report_is_the_same_when_its_analyses_are_computed_together(monkeypatch, tmp_path):
    frame = linear_table(0)[0]
    alone = kaiki.report(frame, target="y", out=tmp_path / "alone").results
    monkeypatch.setattr(post, "THREADED_ROWS", 0)
    assert kaiki.report(frame, target="y", out=tmp_path / "together").results == alone
