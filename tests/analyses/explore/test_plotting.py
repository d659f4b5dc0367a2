import numpy as np
import pytest

from kaiki.analyses.plotting.bins import make_bins
from kaiki.analyses.plotting.clouds import make_cloud, normal_quantiles, trend
from kaiki.analyses.plotting.ranges import shown_range


def drawn(cloud):
    shown = cloud.counts if cloud.points is None else cloud.points
    return cloud.x_limits, cloud.y_limits, shown.tolist()


def salaries(rows):
    return np.random.default_rng(rows).lognormal(11, 0.4, rows).round()


@pytest.mark.parametrize("people", [False, True])
@pytest.mark.parametrize("rows", [3, 12, 40, 30_000])
def test_clouds_do_not_depend_on_the_order_of_rows(rows, people):
    x, y, order = np.arange(rows) % 7.0, salaries(rows), np.random.default_rng(0).permutation(rows)
    assert drawn(make_cloud(x, y, people=people)) == drawn(make_cloud(x[order], y[order], people=people))
    assert drawn(normal_quantiles(y, people=people)) == drawn(normal_quantiles(y[order], people=people))
    np.testing.assert_allclose(trend(y, x), trend(y[order], x[order]))


@pytest.mark.parametrize("rows", [40, 500, 30_000])
def test_nothing_shows_how_far_the_highest_paid_reach(rows):
    y = np.sort(salaries(rows))
    richer = y * np.where(np.arange(rows) >= rows - 3, 1.2, 1)
    x = np.arange(rows) % 7.0
    assert shown_range(y, True) == shown_range(richer, True)
    assert drawn(make_cloud(x, y, people=True)) == drawn(make_cloud(x, richer, people=True))
    assert drawn(normal_quantiles(y, people=True)) == drawn(normal_quantiles(richer, people=True))
    assert make_cloud(x, y, people=True).points is None


@pytest.mark.parametrize(
    ("values", "people", "expected"),
    [
        ([3, np.nan, 1, 187_654], False, (1, 187_654)),
        ([21_345 + 1_000 * step for step in range(40)], True, (26_000, 56_000)),
        ([1, 2, 3, 4, 5] * 6, True, (1, 5)),
        ([0.1, 0.2, 0.3] * 6, True, (0.1, 0.3)),
        ([0] * 20 + [1] * 3, True, (0, 0)),
        ([11, 23, 35, 47, 59, 71], True, (30, 50)),
        ([187_654], True, (200_000, 200_000)),
        (list(range(18, 80)) * 30, True, (18, 79)),
    ],
)
def test_shown_range(values, people, expected):
    assert shown_range(np.array(values, float), people) == expected


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rows", [300, 100_000])
def test_the_range_of_people_holds_nearly_all_of_a_skewed_column(rows, sign):
    prices = sign * np.random.default_rng(0).lognormal(7, 1.2, rows)
    low, high = shown_range(prices, True)
    for beyond in (prices < low, prices > high):
        assert 5 <= beyond.sum() <= max(20, 0.02 * rows)


@pytest.mark.parametrize("rows", [15, 40, 500])
def test_the_end_bins_of_people_hold_five_rows(rows):
    ordered = np.sort(salaries(rows))
    bins = make_bins(ordered, 10, people=True)
    counts = np.bincount(bins.index(ordered), minlength=bins.count)
    assert min(counts[0], counts[-1]) >= 5
