"""Any options on any odd table give a report or a message, and never a traceback."""

import json
import os
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

# For a longer hunt, set KAIKI_ODD_EXAMPLES.
EXAMPLES = int(os.environ.get("KAIKI_ODD_EXAMPLES", "200"))
ONE_WITH_PAGES_IN = 12
SWITCHES = ["search", "fill", "pool", "group", "time", "weights", "people"]


def crossed(**levels):
    return pd.DataFrame(product(*levels.values()), columns=list(levels))


def plain(random):
    return pd.DataFrame({"x": random.normal(size=random.choice([25, 70]))})


def tiny(random):
    return pd.DataFrame({"x": random.normal(size=random.integers(1, 9))})


def counts(random):
    frame = crossed(ward=["north", "south", "east"], dose=[1, 2, 3, 4][: random.integers(1, 5)], cured=["yes", "no"])
    return frame.assign(count=random.integers(random.choice([3, 40]), size=len(frame)))


def panel(random):
    return crossed(shop=[f"S{each}" for each in range(random.choice([2, 4, 12]))], year=range(2015, 2021))


def series(random):
    step = random.choice(["h", "D", "MS", "YS"])
    return pd.DataFrame({"date": pd.date_range("1990-01-01", periods=random.choice([5, 14, 40]), freq=step)})


def people(random):
    rows = random.choice([6, 40])
    frame = pd.DataFrame({"Employee ID": [f"E{1000 + row}" for row in range(rows)]})
    return frame.assign(sex=random.choice(["F", "M"], rows), age=random.integers(20, 65, rows))


def odd_columns(random, rows):
    return {
        "size": random.uniform(1, 9, rows),
        "skewed": random.lognormal(0, 3, rows),
        "few": random.integers(3, size=rows),
        "spike": (np.arange(rows) == 1) * 1e6,
        "constant": np.full(rows, 7),
        "empty": np.full(rows, np.nan),
        "arm": random.choice(["control", "treated"], rows),
        "rare": random.choice(list("pqrst"), rows, p=[0.6, 0.3, 0.05, 0.03, 0.02]),
        "remark": [f"remark number {row}" for row in range(rows)],
    }


def odd_table(random):
    frame = random.choice([plain, tiny, counts, panel, series, people])(random)
    if "count" not in frame or random.random() < 0.3:
        columns = odd_columns(random, len(frame))
        size, noise = columns["size"], random.normal(size=len(frame))
        targets = [size + noise, size, np.exp(noise), random.poisson(size / 4), size + noise > 5, size > 5]
        names = random.choice(list(columns), random.integers(1, 4), replace=False).tolist()
        frame = frame.assign(**{name: columns[name] for name in names}, y=targets[random.integers(len(targets))])
    return frame.mask(random.random(frame.shape) < random.choice([0, 0, 0, 0.05, 0.3]))


def odd_options(random, frame):
    """Most options name a column that could suit them, or few commands would get as far as a fit."""

    def column(suitable):
        return str(random.choice(suitable if len(suitable) and random.random() < 0.8 else frame.columns))

    def value(name):
        return str(frame[name].iloc[random.integers(len(frame))])

    target = column(["y" if "y" in frame else "cured"])
    others = frame.drop(columns=target)
    numbers = others.select_dtypes("number").columns
    categories = others.columns[others.nunique().between(2, 12)]
    first, referred = column(others.columns), column(categories)
    options = [
        *([option, column(numbers)] for option in ("--curve", "--log", "--weights", "--time", "--categorical")),
        *([option, column(categories)] for option in ("--compare", "--group")),
        *([option, column(others.columns)] for option in ("-x", "--exclude", "--hide")),
        ["--log", target],
        ["--interact", f"{first}:{column(others.columns.difference([first]))}"],
        [f"--positive={value(target)}"],
        ["--reference", f"{referred}={value(referred)}"],
        ["--model", str(random.choice(["linear", "poisson", "logistic"]))],
        ["--skip-row", str(random.integers(len(frame)) + 1)],
        ["--no-intercept"],
        ["--people"],
        *([f"--no-{name}"] for name in random.choice(SWITCHES, 2, replace=False)),
    ]
    chosen = random.choice(len(options), random.choice([1, 1, 2, 2, 3]), replace=False)
    return ["-y", target, *(word for index in chosen for word in options[index])]


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_odd_options_on_an_odd_table_give_a_report_or_a_message(kaiki_command, tmp_path, seed):
    random = np.random.default_rng(seed)
    frame = odd_table(random)
    frame.to_csv("odd.csv", index=False)
    options, has_pages = odd_options(random, frame), seed % ONE_WITH_PAGES_IN == 0
    finished = kaiki_command("report", "odd.csv", *options, *(["--out", "pages"] if has_pages else ["--json"]))
    assert finished.status in (0, 2), f"{options}\n{frame}\n{finished.err}"
    if finished.status == 2:
        assert finished.err.strip()
    else:
        results = (tmp_path / "pages" / "results.json").read_bytes() if has_pages else finished.out
        assert json.loads(results)["format"] == 1


@pytest.mark.parametrize("weights", [[], ["--weights", "Freq"]], ids=["recognized", "named"])
@pytest.mark.parametrize("option", ["--curve=Freq", "--interact=Freq:ward", "--compare=Freq", "--group=Freq"])
def test_naming_the_column_of_counts_gives_a_report_or_the_real_cause(kaiki_command, option, weights):
    frame = crossed(ward=["north", "south", "east"], arm=["control", "treated"], cured=["yes", "no"])
    frame.assign(Freq=np.random.default_rng(0).integers(10, 90, len(frame))).to_csv("counts.csv", index=False)
    command = ("report", "counts.csv", "-y", "cured", "--json", *weights)
    assert json.loads(kaiki_command(*command).out)["analyses"]["model"]["weights"] == "Freq"
    finished = kaiki_command(*command, option)
    assert finished.status in (0, 2), finished.err
    if finished.status == 2:
        error = finished.err.strip().splitlines()[-1]
        assert "Freq" in error and re.search(r"\bcounts?\b(?!\.csv)|weights", error), error
