"""Times that an event ends, and rows that were watched for unequal times."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from recognizing import having, noise, plain_table, read, roles_of
from scipy.special import expit

import kaiki
from kaiki.analyses.roles.events import find_event

TABLE = plain_table()


@pytest.mark.parametrize(
    ("event", "time", "leaves"),
    [
        ("died", "time", True),
        ("死亡", "観察期間", True),
        ("stroke", "age at stroke", True),
        ("stroke", "age at onset or censoring", True),
        ("died", "age at diagnosis", False),
        ("churned", "tenure", False),
        ("bought", "time", False),
    ],
)
def test_a_time_that_the_event_ends_cannot_explain_it(event, time, leaves):
    frame = TABLE.assign(y=(noise() > 0).astype(int)).rename(columns={"y": event, "gamma": time})
    assert having(roles_of(frame, event), "outcome") == ({time} if leaves else set())


def test_other_timed_events_leave_with_the_time_to_the_target():
    frame = TABLE.assign(y=(noise() > 0).astype(int), rash=(noise(seed=2) > 0).astype(int))
    frame = frame.rename(columns={"y": "fever", "gamma": "days to fever", "beta": "days to rash"})
    assert set(roles_of(frame, "fever").predictors) == {"alpha", "kind"}


@pytest.mark.parametrize(
    ("heading", "factor", "leaves"), [("edrel", 0.1, True), ("edrel", 0.9, False), ("z", 0.1, False)]
)
def test_a_number_named_after_a_flag_leaves_if_the_flag_cuts_it_short(heading, factor, leaves):
    flag = (noise() > 1).astype(int)
    days = np.random.default_rng(5).uniform(200, 5000, len(flag)) * np.where(flag, factor, 1)
    frame = TABLE.drop(columns="y").assign(rel=flag, **{heading: days.round()})
    assert (heading in having(roles_of(frame, "rel"), "outcome")) == leaves


def relapses(watched=182):
    random = np.random.default_rng(0)
    times = random.exponential(150, 200).round()
    return pd.DataFrame(
        {"ttr": np.minimum(times, watched), "relapse": 1 * (times < watched), "dose": random.normal(size=200)}
    )


def test_a_time_under_any_heading_is_known_by_the_end_of_the_study():
    assert find_event(read(relapses()), "ttr", ["relapse"]).levels == ("1",)
    assert find_event(read(relapses().assign(ttr=np.arange(200.0))), "ttr", ["relapse"]) is None


@pytest.mark.parametrize(("watched", "is_said"), [(182, False), (np.arange(200) + 50, True)])
def test_a_page_about_an_event_says_if_its_rows_were_watched_unequally(watched, is_said, tmp_path):
    frame = relapses(watched).rename(columns={"ttr": "futime"})
    kaiki.report(frame, target="relapse", model="logistic", languages=["en"], out=tmp_path / "site")
    assert ("watched for longer" in (tmp_path / "site/en/index.html").read_text(encoding="utf-8")) == is_said


def test_a_time_with_its_unit_is_a_duration_beside_many_causes():
    frame = pd.DataFrame({"timeWeeks": np.arange(210.0), "status": np.arange(210) % 7})
    assert len(find_event(read(frame), "timeWeeks", ["status"]).competing) == 5


@pytest.mark.parametrize(
    ("levels", "slope", "is_kept"),
    [("bad good", 0.3, True), ("dead alive", 0.3, True), ("dead alive", -1, False), ("bad good", -2, False)],
)
def test_a_time_of_a_few_values_stays_unless_the_event_cuts_it_short(levels, slope, is_kept):
    random = np.random.default_rng(0)
    months = random.choice([12, 24, 36, 48, 60], 800)
    status = np.where(random.random(800) < expit(slope * (months - 36) / 24 - 1), *levels.split())
    frame = pd.DataFrame({"time": months, "income": random.normal(size=800), "status": status})
    assert ("time" in fit_model(frame, "status").predictors) == is_kept
