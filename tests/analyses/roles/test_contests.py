"""A target that is a place in a contest."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import assert_says, page
from recognizing import roles_of

from kaiki import NotApplicable


def races(sizes=range(5, 17)):
    """Longer races have larger fields, and lighter horses do better."""
    random, days = np.random.default_rng(0), []
    for day in ("sat", "sun", "mon"):
        for number, size in enumerate(sizes):
            load = random.normal(55, 2, size).round(1)
            place = pd.Series(load + random.normal(0, 2, size)).rank(method="first")
            days.append(pd.DataFrame({"meeting": day, "distance": 1000 + 100 * number, "load": load, "y": place}))
    return pd.concat(days, ignore_index=True).sample(frac=1, random_state=0)


def test_what_all_in_a_contest_share_is_left_out():
    roles = roles_of(races())
    assert roles.predictors == ("load",) and roles.columns["distance"].reason == "contest"
    assert_says(page(races()), "summary", "could only show how many took part", "参加した数の違いしか表れず")


def test_a_contest_with_nothing_that_tells_its_entrants_apart_gets_no_model():
    with pytest.raises(NotApplicable) as refusal:
        fit_model(races().drop(columns="load"))
    assert refusal.value.reason == "contest"


def test_the_author_may_still_name_a_shared_column():
    assert fit_model(races(), features=("distance",)).predictors == ["distance"]


def test_neither_a_rating_nor_a_balanced_design_is_a_contest():
    rated = races().assign(y=lambda table: np.random.default_rng(1).permutation(table.y))
    assert "distance" in roles_of(rated).predictors
    assert "distance" in roles_of(races([8] * 12)).predictors
