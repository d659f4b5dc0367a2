"""Analyses of one table share their work only where it is the same, and sharing changes no number."""

import pytest
from fitting import fit_ols, linear_table

from kaiki.analyses import model, ols
from kaiki.posts.results import export
from kaiki.tables import drop_columns, read_table

FRAME = linear_table(0)[0]


def test_a_straight_model_and_ols_share_one_fit():
    frame = FRAME.drop(columns="g")
    data = read_table(frame)
    first = model.compute(data, model.Options(target="y", search=False))
    second = ols.compute(data, ols.Options(target="y"))
    assert second.fitted.fit is first.fitted.fit
    assert export(second) == export(fit_ols(frame))


@pytest.mark.parametrize(
    "options",
    [{"seed": 1}, {"skip_rows": (3,)}, {"reference": {"g": "b"}}, {"exclude": ("x0",)}, {"intercept": False}],
)
def test_other_options_get_a_design_of_their_own(options):
    data = read_table(FRAME)
    first, second = (ols.compute(data, ols.Options(target="y", **given)) for given in ({}, options))
    assert second.fitted.design is not first.fitted.design
    assert export(second) == export(fit_ols(FRAME, **options))


def test_a_changed_table_remembers_nothing():
    data = read_table(FRAME)
    assert "x0" in ols.compute(data, ols.Options(target="y")).predictors
    assert "x0" not in ols.compute(drop_columns(data, ["x0"]), ols.Options(target="y")).predictors
