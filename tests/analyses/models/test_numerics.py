"""The short cuts give what the plain methods give."""

import numpy as np
import pandas as pd
import pytest

from kaiki import count_people
from kaiki.analyses.numerics.arrays import coded
from kaiki.analyses.numerics.ranks import Ranked


@pytest.mark.parametrize("decimals", [1, 12])
def test_values_are_coded_alike_whether_or_not_they_repeat(decimals):
    values = np.random.default_rng(0).normal(size=20_000).round(decimals)
    for own, expected in zip(coded(values), np.unique(values, return_inverse=True), strict=True):
        assert np.array_equal(own, expected)


@pytest.mark.parametrize("levels", [3, 5000])
def test_people_are_counted_once_in_few_levels_and_in_many(levels):
    random = np.random.default_rng(0)
    codes, persons = random.integers(0, levels, 3000), random.integers(0, 400, 3000)
    expected = pd.Series(persons).groupby(codes).nunique().reindex(range(levels), fill_value=0)
    assert count_people(codes, levels, persons).tolist() == expected.tolist()


def test_each_end_of_a_ranking_by_person_counts_a_person_once():
    random = np.random.default_rng(0)
    values, persons = random.normal(size=500), random.integers(0, 60, 500)
    own = pd.Series(values).groupby(persons)
    expected = own.min().nsmallest(5).max(), own.max().nlargest(5).min()
    assert Ranked.of(values, persons=persons).by_person.ends(5) == expected
