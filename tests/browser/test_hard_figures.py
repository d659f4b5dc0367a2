"""Figures on tables that strain them."""

import numpy as np
import pandas as pd
import pytest
from visiting import PHONE, text_faults, visiting

import kaiki

LONG_NAMES = [
    f"過去一年間における世帯あたりの平均的な{name}の支出額（千円）" for name in ("食料品", "光熱水道", "教養娯楽")
]
AWKWARD_LEVELS = ["$10-$20", "$20-$30", "_other"]


def table(rows, names):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, len(names))), columns=names)
    return frame.assign(y=frame.sum(axis=1) + np.random.default_rng(1).normal(size=rows))


def with_outlier():
    frame = table(200, ["a", "b"])
    frame.loc[0, ["a", "y"]] = 1e6, -3e7
    return frame


def with_awkward_classes():
    frame = table(150, ["_x", "$a$"])
    return frame.assign(y=pd.qcut(frame.y, 3, labels=AWKWARD_LEVELS))


PREFECTURES = [f"第{number}番目の県" for number in range(47)]


def with_many_levels():
    """A finding draws the extremes of so many levels, and says how many there are."""
    frame = table(940, ["a"]).assign(県=PREFECTURES * 20)
    return frame.assign(y=frame.y + frame.index % 47)


TABLES = {
    "30 columns": (lambda: table(400, [f"measure {number}" for number in range(30)]), ["measure 29"]),
    "47 levels": (with_many_levels, [PREFECTURES[0], PREFECTURES[-1], "47"]),
    "long names": (lambda: table(100, LONG_NAMES), ["食料品", "光熱水道", "教養娯楽"]),
    "awkward labels": (with_awkward_classes, [*AWKWARD_LEVELS, "_x", "$a$"]),
    "outlier": (with_outlier, ["a", "b"]),
    "5 rows": (lambda: table(5, ["a"]), ["a"]),
    "a million rows": (lambda: table(1_000_000, list("abcdefghijklm")), ["m"]),
}


@pytest.mark.parametrize("name", TABLES)
def test_no_label_overlaps_is_cut_off_or_goes_missing(browser, tmp_path, name):
    make, labels = TABLES[name]
    kaiki.report(make(), "y", tmp_path)
    for language in ("ja", "en"):
        for scripts in (True, False):
            with visiting(
                browser, tmp_path / language / "index.html", width=PHONE, java_script_enabled=scripts
            ) as visit:
                drawn = "".join(visit.page.locator(".figure-image text").all_text_contents())
                assert [label for label in labels if label not in drawn] == []
                assert text_faults(visit.page) == []
                assert visit.problems == [] and not visit.scrolls_sideways()
                assert visit.bytes_loaded() <= 500_000
