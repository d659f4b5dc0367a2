"""The one claim of `by_group`: it holds for all pairs, over time and over units, and the words follow it."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

import kaiki
from kaiki.analyses import by_group
from kaiki.core.messages import catalog_beside
from kaiki.posts import results


def compare(frame, *, people=False, **options):
    """Without the reader, whose work would take longer than the comparison."""
    types = {name: {"M": "date", "f": "number"}.get(values.dtype.kind, "category") for name, values in frame.items()}
    frame = frame.astype({name: "category" for name in frame if types[name] == "category"})
    columns = {name: kaiki.Column(name, types[name], name) for name in frame}
    return by_group.compute(
        kaiki.Data(frame, columns, people=people), by_group.Options(target="y", by="arm", **options)
    )


def blocks(result):
    return by_group.present(result, kaiki.Translator("en", catalog_beside(by_group.__file__)))


def arms(means, rows=40):
    """Each arm has exactly its mean, and a standard deviation of 1."""
    noise = stats.zscore(stats.norm.ppf((np.arange(rows) + 0.5) / rows), ddof=1)
    return pd.DataFrame({"arm": np.repeat(list(means), rows), "y": np.add.outer(list(means.values()), noise).ravel()})


def clear_share(make, runs=60, **options):
    tables = (make(np.random.default_rng(seed)) for seed in range(runs))
    return np.mean([compare(table, **options).claims[0].clear for table in tables])


def carried_over(random, steps, persistence):
    return signal.lfilter([1], [1, -persistence], random.normal(size=steps + 50))[50:]


def before_and_after(days, y):
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({"date": dates, "arm": np.where(days < (days.max() + 1) / 2, "before", "after"), "y": y})


def test_two_groups_can_differ_although_neither_differs_from_the_reference():
    result = compare(arms({"A": 0, "B": -0.4, "C": 0.4}))
    (claim,) = results.export(result)["claims"]
    assert (result.reference, [each.clear for each in result.differences.values()]) == ("A", [False, False])
    assert (claim["id"], claim["columns"], claim["clear"]) == ("arm", ["arm"], True)
    assert claim["ci_low"] < claim["estimate"] == pytest.approx(0.8)
    shown = blocks(result)
    assert shown["headline"].text == "By arm, the mean y is higher for “C” than for “B”"
    assert "0.800 higher for “C” than for “B”" in shown["summary"].text
    assert "0.800 higher for “C” than for “B”" in shown["distribution"].alt
    assert [row[-1] for row in shown["differences"].rows] == ["May be chance", "May be chance", "Clear"]


@pytest.mark.parametrize(("p_value", "clear"), [(0.028, True), (0.032, False)])
def test_two_groups_differ_at_three_percent(p_value, clear):
    result = compare(arms({"A": 0, "B": stats.t.isf(p_value / 2, 78) * (2 / 40) ** 0.5}))
    assert (result.claims[0].clear, result.claims[0].ci_low > 0) == (clear, True)
    assert ("could still be chance" in blocks(result)["summary"].text) != clear


def test_a_gap_that_is_clear_alone_may_be_chance_among_many():
    assert compare(arms({"A": 0, "B": 0.6})).claims[0].clear
    result = compare(arms({"A": 0, "B": 0.6, **dict.fromkeys("CDEF", 0.3)}))
    assert not any(each.clear for each in [*result.claims, *result.pairs])
    assert "no clear difference" in blocks(result)["headline"].text
    assert "could be chance, as several pairs were compared" in blocks(result)["summary"].text


@pytest.mark.parametrize(
    "draw",
    [lambda random, rows: random.lognormal(0, 1.3, rows), lambda random, rows: 1.0 * (random.random(rows) < 0.01)],
)
def test_small_groups_of_a_skewed_or_rare_outcome_are_seldom_clear(draw):
    arm = np.repeat(list("ABCDEFG"), [3000, *[6] * 6])
    assert clear_share(lambda random: pd.DataFrame({"arm": arm, "y": draw(random, len(arm))})) <= 0.05


def test_a_series_that_drifts_is_seldom_clear_and_a_real_step_is():
    def series(step):
        days = np.arange(120)
        return lambda random: before_and_after(days, carried_over(random, 120, 0.7) + step * (days >= 60))

    assert clear_share(series(0)) <= 0.07
    assert clear_share(series(0), time=False) >= 0.2
    assert clear_share(series(4), runs=20) >= 0.9
    result = compare(series(0)(np.random.default_rng(0)))
    assert result.time == ["date"] and "close in date" in blocks(result)["groups"].note


def test_many_rows_on_each_day_share_that_days_luck():
    def orders(random):
        days = random.integers(0, 40, 1200)
        return before_and_after(days, 0.5 * carried_over(random, 40, 0.5)[days] + random.normal(size=1200))

    assert clear_share(orders, runs=30) <= 0.1
    table = orders(np.random.default_rng(0))
    assert compare(table.assign(arm=["a", "b"] * 600)).time == []
    assert compare(table).claims == compare(table[::-1].reset_index(drop=True)).claims


def test_a_change_in_every_store_at_once_shares_the_luck_of_its_weeks():
    def panel(random):
        days, store = np.divmod(np.arange(24 * 12), 12)
        y = random.normal(size=12)[store] + carried_over(random, 24, 0.5)[days] + random.normal(size=len(days))
        return before_and_after(days, y).assign(store=[f"S{number}" for number in store])

    assert clear_share(panel, runs=30) <= 0.1


def stores(changed, count=20, seed=0):
    random, store = np.random.default_rng(seed), np.repeat(np.arange(count), 15)
    y = 3 * random.normal(size=count)[store] + random.normal(size=len(store))
    return pd.DataFrame(
        {"store": [f"S{number}" for number in store], "arm": np.where(store < changed, "new", "old"), "y": y}
    )


@pytest.mark.parametrize("changed", [1, 2])
@pytest.mark.parametrize("is_rate", [False, True])
def test_a_group_of_one_or_two_stores_gets_no_interval_and_the_reason(changed, is_rate):
    table = stores(changed)
    result = compare(table.assign(y=1.0 * (table.y > 0)) if is_rate else table)
    assert (result.groups["new"].ci_low, result.claims[0].ci_low, result.claims[0].clear) == (None, None, False)
    assert "cannot tell" in blocks(result)["headline"].text
    assert "No interval is given for “new”: the rows come mostly from one or two" in blocks(result)["summary"].text


def test_the_day_on_which_each_store_opened_is_no_time_order():
    table = stores(20, count=40)
    days = np.random.default_rng(0).permutation(40).repeat(15)
    result = compare(table.assign(opened=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")))
    assert (result.group, result.time) == ("store", [])


def test_a_short_stretch_that_swings_widely_gets_a_wide_interval():
    def margin(spread):
        days = np.arange(120)
        table = before_and_after(days, np.random.default_rng(0).normal(size=120) * np.where(days < 105, 1, spread))
        claim = compare(table.assign(arm=np.where(days < 105, "before", "after"))).claims[0]
        return claim.ci_high - claim.estimate

    assert margin(10) > 8 * margin(1)


def test_the_interval_of_three_stores_covers_the_truth():
    claims = [compare(stores(3, seed=seed), group="store").claims[0] for seed in range(80)]
    assert np.mean([claim.excludes_zero for claim in claims]) <= 0.04


def test_a_few_stores_count_as_few_when_each_is_in_one_group():
    table = stores(3, count=6)
    means = table.groupby("store").y.mean().to_numpy()
    claim, expected = compare(table, group="store").claims[0], stats.ttest_ind(means[3:], means[:3], equal_var=False)
    assert claim.ci_high >= expected.confidence_interval().high - 1e-9


def test_intervals_keep_to_what_is_possible():
    ratings = compare(pd.DataFrame({"arm": list("aabbbbbb"), "y": [5.0, 1, 5, 5, 5, 4, 1, 1]}))
    assert (ratings.groups["a"].ci_low, ratings.groups["a"].ci_high) == (1, 5)
    assert (ratings.claims[0].ci_low, ratings.claims[0].ci_high) == (-4, 4)
    gifts = compare(pd.DataFrame({"arm": list("aaaaabbbbb"), "y": [1.0, 2, 3, 4, 900, 5, 6, 7, 8, 9]}), people=True)
    assert gifts.groups["a"].ci_low == 0


def test_the_pooled_group_is_never_in_the_title():
    table = arms({"A": 0, "B": 0.1, "rest": 5}, rows=12)
    table.loc[24:, "arm"] = list("pppqqqrrrsss")
    result = compare(table, people=True)
    assert (result.claims[0].level, result.claims[0].clear) == ("(other)", True)
    assert blocks(result)["headline"].text == "The mean y differs by arm"


@pytest.mark.parametrize("missing_in_a", [10, 70])
def test_no_difference_is_not_the_title_where_one_group_lacks_its_outcomes(missing_in_a):
    frame = pd.DataFrame({"arm": np.repeat(["a", "b"], 100), "y": np.resize([1.0, 2, 3, 4, 5], 200)})
    frame.loc[[*range(missing_in_a), *range(100, 110)], "y"] = np.nan
    shown = blocks(compare(frame))
    is_uneven = missing_in_a > 10
    assert ("cannot tell" in shown["headline"].text) == ("missing more often" in shown["summary"].text) == is_uneven
