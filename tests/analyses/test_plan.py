"""What a generated report chooses to explain."""

import numpy as np
import pandas as pd
import pytest

import kaiki


@pytest.mark.parametrize(("options", "weights"), [({}, "Freq"), ({"weights": False}, None)])
def test_a_cross_table_is_explained_by_its_cases_unless_that_is_turned_off(options, weights, tmp_path):
    cells = pd.MultiIndex.from_product([[*"pqr"], [*"st"], [*"uv"]], names=["shade", "shape", "side"]).to_frame(False)
    frame = cells.assign(Freq=[90, 80, 12, 15, 40, 45, 50, 42, 11, 14, 70, 95])
    model = kaiki.report(frame, target="Freq", out=tmp_path / "report", **options).results["analyses"]["model"]
    assert (model["weights"] or None) == weights and (model["target"] == "Freq") == (weights is None)


@pytest.mark.parametrize(("options", "target"), [({}, "futime"), ({"model": "logistic"}, "death")])
def test_an_event_that_was_watched_for_unequal_times_is_modelled_as_a_duration(options, target, tmp_path):
    random = np.random.default_rng(0)
    dose, death, end = random.normal(size=200), random.exponential(300, 200), random.uniform(20, 600, 200)
    frame = pd.DataFrame({"dose": dose, "futime": np.minimum(death, end), "death": 1 * (death < end)})
    model = kaiki.report(frame, target="death", out=tmp_path / "report", **options).results["analyses"]["model"]
    assert model["target"] == target and model["event"] == (None if options else "death")


def test_a_plain_time_that_is_longer_where_the_event_came_is_no_duration(tmp_path):
    random = np.random.default_rng(0)
    time = random.uniform(10, 60, 300)
    frame = pd.DataFrame({"heat": random.normal(size=300), "time": time, "failure": 1 * (random.normal(time, 9) > 45)})
    assert kaiki.report(frame, target="failure", out=tmp_path / "report").results["analyses"]["model"]["event"] is None


def test_a_status_with_several_endings_is_modelled_as_a_duration_too(tmp_path):
    random = np.random.default_rng(0)
    year, wait = random.integers(0, 10, 400), random.exponential(600, 400)
    end = 365 * (10 - year) - random.uniform(0, 360, 400)
    event = np.where(wait < end, random.choice(["operated", "withdrew"], 400, p=[0.8, 0.2]), "censored")
    frame = pd.DataFrame({"intake": year, "futime": np.minimum(wait, end), "event": event})
    model = kaiki.report(frame, target="event", out=tmp_path / "report").results["analyses"]["model"]
    assert (model["target"], model["positive"]) == ("futime", ["operated"])
    assert not any(claim["clear"] for claim in model["claims"])
