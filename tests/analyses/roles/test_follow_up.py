"""What a table of people who were followed over time holds beside their durations."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model

from kaiki import NotApplicable


def residents():
    random = np.random.default_rng(0)
    entry, dose = random.uniform(60, 95, 300).round(), random.normal(size=300)
    lived, watched = np.ceil(random.exponential(20 * np.exp((75 - entry) / 10))), random.integers(3, 30, 300)
    return pd.DataFrame(
        {"ageentry": entry, "dose": dose, "time": np.minimum(lived, watched), "death": lived <= watched}
    )


def test_the_age_at_entry_stays_though_it_gives_the_time_with_the_age_at_exit():
    model = fit_model(residents().eval("age = ageentry + time"), "time")
    assert model.predictors == ["ageentry", "dose"] and model.clear_claims[0].id == "ageentry"


@pytest.mark.parametrize("is_by_visit", [True, False])
def test_a_duration_that_is_repeated_at_every_visit_gets_no_model(is_by_visit):
    table = residents().drop(columns="ageentry").rename_axis("patient id")
    rows = table.loc[table.index.repeat(1 + table.time // 4 if is_by_visit else 2)].reset_index()
    rows["dose"] += np.random.default_rng(1).normal(size=len(rows))
    if is_by_visit:
        with pytest.raises(NotApplicable, match="visits"):
            fit_model(rows, "time")
    else:
        assert fit_model(rows, "time").event == "death"
