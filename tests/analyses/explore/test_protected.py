"""The threshold of five counts people, in the protected table and in the ranges of figures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import kaiki
from kaiki.analyses import by_group, describe, heatmap, pairplot
from kaiki.analyses.numerics.ranks import Ranked
from kaiki.analyses.plotting.clouds import make_cloud, normal_quantiles
from kaiki.analyses.plotting.ranges import shown_range
from kaiki.posts import results
from kaiki.tables import read_table

PEOPLE = 1500
KINDS = {
    "amount": lambda few: np.where(few, 876_543, 0),
    "sparse": lambda few: np.where(few, 12.5, np.nan),
    "tick": lambda few: np.where(few, "yes", None),
    "answer": lambda few: np.where(few, "yes", "no"),
    "day": lambda few: pd.to_datetime(np.where(few, "2021-07-19", "2020-04-01")),
}


def table(unusual, rows_each):
    persons = np.repeat(np.arange(PEOPLE), rows_each)
    few = persons >= PEOPLE - unusual
    frame = pd.DataFrame({"hours": persons % 37, "site": 3.0, **{name: make(few) for name, make in KINDS.items()}})
    return replace(read_table(frame), people=True, persons=pd.Series(persons) if rows_each > 1 else None)


@pytest.mark.parametrize("rows_each", [1, 12])
def test_a_column_about_under_five_people_is_withheld_and_emptied(rows_each):
    data = table(4, rows_each)
    assert results.shown_columns(data) == ["hours", "site"]
    assert not data.protected().frame[list(KINDS)].count().any()
    assert data.frame[list(KINDS)].count().all()
    assert [each.get("private") for each in results.summarize(data)["columns"]] == [None, None, *["few_people"] * 5]
    assert results.shown_columns(table(5, rows_each)) == ["hours", "site", *KINDS]
    assert results.shown_columns(replace(data, people=False)) == ["hours", "site", *KINDS]


def test_a_row_of_counts_is_many_people():
    frame = pd.DataFrame({"sex": list("ffmm"), "answer": list("ynyn"), "ill": list("nnny"), "n": [30, 20, 10, 4]})
    assert results.shown_columns(replace(read_table(frame), people=True), "n") == ["sex", "answer", "n"]


def test_nothing_shows_how_far_one_person_of_many_rows_reaches():
    persons = np.repeat(np.arange(40), 12)
    pay, month = 201_234.0 + 7_777 * persons, np.arange(480) % 12.0
    richer = np.where(persons == 39, 1.2 * pay, pay)
    assert shown_range(pay, True, persons) == shown_range(richer, True, persons) == (240_000, 470_000)
    one, other = (make_cloud(month, each, people=True, persons=persons) for each in (pay, richer))
    assert (one.y_limits, one.counts.tolist()) == (other.y_limits, other.counts.tolist())
    one, other = (normal_quantiles(each, people=True, persons=persons) for each in (pay, richer))
    assert one.points.tolist() == other.points.tolist()


def test_weighted_values_rank_as_their_cases():
    random = np.random.default_rng(0)
    values, weights = random.normal(size=30), random.integers(1, 9, 30)
    ranked, cases = Ranked.of(values, weights), np.repeat(values, weights)
    shares = np.linspace(0, 1, 11)
    np.testing.assert_allclose(ranked.quantiles(shares), np.quantile(cases, shares))
    assert (ranked.mean(), ranked.variance()) == pytest.approx((cases.mean(), cases.var(ddof=1)))
    assert (ranked.count_below(0), ranked.count_above(0)) == ((cases < 0).sum(), (cases > 0).sum())


def payroll():
    """Twelve months of thirty people. The last is alone in her department, and alone has both allowances."""
    person = np.repeat(np.arange(30), 12)
    frame = pd.DataFrame(
        {
            "dept": np.where(person == 29, "Board", np.where(person % 2, "Sales", "Support")),
            "pay": 2000.0 + 100 * person + np.arange(360) % 12,
            "travel": np.where((person < 10) | (person == 29), np.arange(360) % 17 + 0.5, np.nan),
            "housing": np.where(person >= 10, np.arange(360) % 13 + 0.5, np.nan),
        }
    )
    return replace(read_table(frame), people=True, persons=pd.Series(person))


def test_levels_groups_and_pairs_of_columns_count_people():
    data = payroll()
    assert list(results.summarize(data)["columns"][0]["levels"]) == ["Sales", "Support"]
    assert list(describe.compute(data, describe.Options()).categories["dept"].commonest) == ["Support", "Sales"]
    compared = by_group.compute(data, by_group.Options(target="pay", by="dept"))
    assert list(compared.groups) == ["Sales", "Support"]
    assert not set(compared.distribution.counts.ravel()) & {12, 24, 36, 48}
    assert heatmap.compute(data, heatmap.Options()).correlations["travel"]["housing"] is None
    assert pairplot.compute(data, pairplot.Options(hue="dept")).levels == ["Sales", "Support"]
    with pytest.raises(kaiki.NotApplicable, match="one_class"):
        by_group.compute(data, by_group.Options(target="dept", by="housing", positive="Board"))


def test_a_quartile_that_one_person_holds_is_not_given():
    persons = np.append(np.arange(30), [30] * 20)
    data = replace(read_table(pd.DataFrame({"pay": 100.5 * persons})), people=True, persons=pd.Series(persons))
    summary = describe.compute(data, describe.Options()).numbers["pay"]
    assert summary.q1 and summary.median and summary.q3 is None


def test_options_that_name_a_column_about_few_people_show_nothing_of_it():
    data = replace(table(1, 1), frame=table(1, 1).frame.assign(site=np.arange(PEOPLE) % 9.0))
    drawn = pairplot.compute(data, pairplot.Options(columns=("hours", "site", "amount"), hue="answer"))
    assert (drawn.columns, drawn.hue) == (["hours", "site"], None)
    for target, by in [("hours", "answer"), ("amount", "site")]:
        with pytest.raises(kaiki.NotApplicable):
            by_group.compute(data, by_group.Options(target=target, by=by))
