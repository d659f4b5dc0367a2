"""Gaps, rare levels, references and restatements of the target."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import codes, comparison, fit_logistic, fit_model, fit_ols

from kaiki import NotApplicable
from kaiki.analyses.models.families import family_for
from kaiki.analyses.models.fits import Fit
from kaiki.analyses.models.gaps.imputation import imputations, pooled
from kaiki.analyses.models.terms import Number
from kaiki.analyses.models.validation import folds_of

ROWS = 600


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    b = random.normal(size=ROWS)
    frame = pd.DataFrame({"a": b + random.normal(0, 0.7, ROWS), "b": b, "g": np.resize(list("pqqr"), ROWS)})
    return frame.assign(y=2 * frame.a - frame.b + (frame.g == "r") + random.normal(size=ROWS))


def with_gaps(frame):
    return frame.assign(a=frame.a.mask(np.random.default_rng(1).random(ROWS) < 0.3))


def with_levels(frame, *levels):
    return frame.assign(g=[*levels, *frame.g[len(levels) :]])


def test_filled_gaps_keep_every_row_and_leave_the_other_columns_unbiased(frame):
    gappy = with_gaps(frame)
    model = fit_model(gappy)
    assert (model.rows_used, model.covariance) == (ROWS, "hc3")
    assert model.finding("filled").details["missing"] == {"a": gappy.a.isna().sum()}
    imputed, by_median = (
        next(term for term in each.terms if term.term == "b")
        for each in (model, fit_model(gappy.fillna({"a": gappy.a.median()})))
    )
    assert imputed.ci_low < -1 < imputed.ci_high
    assert by_median.ci_low > -1


def test_filling_can_be_turned_off_and_ols_never_fills(frame):
    gappy = with_gaps(frame)
    for model in (fit_model(gappy, fill_gaps=False), fit_ols(gappy)):
        assert model.rows_used == gappy.a.count() and {"filled", "rows_dropped"} & codes(model) == {"rows_dropped"}


def test_each_fold_fills_gaps_from_its_own_training_rows(frame):
    gappy = with_gaps(frame)
    matrix = sm.add_constant(pd.get_dummies(gappy[["b", "g"]], drop_first=True).astype(float))
    for fold in folds_of(fit_model(gappy).held_out.data):
        training, held_out = (part.frame for part in fold)
        regression = sm.OLS(gappy.a[training.positions], matrix.loc[training.positions], missing="drop").fit()
        filled = held_out.variables["a"]
        expected = regression.predict(matrix.loc[held_out.positions[filled.gaps]])
        assert filled.values[filled.gaps] == pytest.approx(expected.to_numpy(), abs=2e-3)


def test_a_missing_category_is_a_level_and_its_other_target_is_told(frame):
    model = fit_model(frame.assign(g=frame.g.mask(frame.index < 60), y=frame.y + 3 * (frame.index < 60)))
    (differing,) = model.finding("filled").details["differing"]
    assert model.rows_used == ROWS and comparison(model, "g", "(missing)").estimate > 2
    assert differing["with_gap"] == pytest.approx(frame.y[:60].mean() + 3)


def test_rare_levels_are_pooled_and_named_unless_that_is_turned_off(frame):
    frame = with_levels(frame, *"aabbcc")
    model = fit_model(frame)
    assert {term.level for term in model.terms} == {None, "p", "r", "(other)"}
    assert model.finding("rare_levels").details == {"levels": {"g": list("abc")}, "pooled_into": {"g": "(other)"}}
    assert {"a", "b", "c"} < {term.level for term in fit_model(frame, pool_levels=False).terms}


@pytest.mark.parametrize(("fit", "reference"), [(fit_ols, "p"), (fit_model, "q"), (fit_logistic, "p")])
def test_a_level_of_one_row_is_no_reference_and_no_finding(frame, fit, reference):
    frame = with_levels(frame, "a")
    frame.loc[0, "y"] = 40
    model = fit(frame.assign(y=frame.y > 0) if fit is fit_logistic else frame)
    assert model.references == {"g": reference} and model.finding("rare_levels").columns == ["g"]
    assert all("a" not in (each.lead.level, each.lead.reference) for each in model.associations)
    assert all(each.level != "a" for each in model.comparisons)


def test_the_reference_is_the_first_ordered_level_or_the_one_named(frame):
    sizes = frame.g.map({"p": "low", "q": "medium", "r": "high"})
    ordered = frame.assign(g=pd.Categorical(sizes, ["low", "medium", "high"], ordered=True))
    assert fit_model(ordered).references == {"g": "low"}
    assert fit_model(frame, reference={"g": "r"}).references == {"g": "r"}


RESTATEMENTS = {
    "logarithm": lambda f: {"log_y": np.log(f.y)},
    "parts": lambda f: {"part": f.b**2, "rest": f.y - f.b**2},
    "factors": lambda f: {"price": np.exp(f.a * f.b), "amount": f.y / np.exp(f.a * f.b)},
    "bands": lambda f: {"grade": pd.qcut(f.y, 4, labels=list("wxyz")).astype(str)},
}


@pytest.mark.parametrize("kind", RESTATEMENTS)
def test_columns_that_restate_the_target_are_left_out_unless_named(frame, kind):
    frame = frame.assign(y=frame.y + 20)
    added = RESTATEMENTS[kind](frame)
    model = fit_model(frame.assign(**added))
    assert (model.predictors, model.finding("leakage").columns) == (["a", "b", "g"], list(added))
    assert set(added) < set(fit_model(frame.assign(**added), features=("a", *added), search=False).predictors)


def test_a_near_restatement_stays_with_a_warning(frame):
    model = fit_model(frame.assign(copy=frame.y + np.random.default_rng(1).normal(0, 0.1, ROWS)))
    assert "copy" in model.predictors and model.finding("leakage").columns == ["copy"]


@pytest.mark.parametrize("fit", [fit_logistic, fit_model])
def test_the_strongest_link_among_several_classes_does_not_depend_on_the_reference(frame, fit):
    random = np.random.default_rng(1)
    wide, narrow = random.normal(size=(2, ROWS))
    # The column `narrow` has by far the largest coefficient, but only against the small class.
    logits = np.column_stack([3 * narrow - 7, 1.5 * wide, 0 * wide, -1.5 * wide])
    classes = np.array(list("pqrs"))[(logits + random.gumbel(size=logits.shape)).argmax(axis=1)]
    table = pd.DataFrame({"narrow": narrow, "wide": wide, "y": classes})
    ranked = [fit(table, reference={"y": level}).associations for level in "pqs"]
    assert [each[0].column for each in ranked] == ["wide"] * 3
    assert [each[0].importance for each in ranked] == pytest.approx([ranked[0][0].importance] * 3, rel=0.05)


def people(frame, y):
    return frame.assign(email=[f"user{number}@example.com" for number in range(ROWS)], y=y)


@pytest.mark.parametrize("fit", [fit_logistic, fit_model])
def test_a_class_of_a_few_people_is_never_named(frame, fit):
    grades = ["chief"] * 2 + ["p"] * 98 + ["q"] * 200 + ["r"] * 300
    assert fit(people(frame, grades)).classes == [["q"], ["r"], ["(other)"]]
    assert fit(people(frame, grades), positive="r").classes == [["(other)", "p", "q"], ["r"]]
    assert ["chief"] in fit(frame.assign(y=grades)).classes
    with pytest.raises(NotApplicable):
        fit(people(frame, ["yes"] * 4 + ["no"] * (ROWS - 4)))


def test_a_few_rare_rows_change_no_level_that_is_named():
    kind = np.repeat(["cup", "cavity", "saucer", "dome", "burrow"], [120, 50, 40, 8, 3])
    chance = np.random.default_rng(0).random(len(kind))
    model = fit_model(pd.DataFrame({"kind": kind, "y": chance < np.where(kind == "cup", 0.2, 0.7)}))
    variable = model.fit.frame.variables["kind"]
    assert (set(variable.pooled), variable.pooled_into) == ({"dome", "burrow"}, "(other)")


@pytest.mark.parametrize("seed", range(3))
def test_a_column_that_one_year_never_recorded_is_imputed_within_its_range(seed):
    random, year = np.random.default_rng(seed), np.resize([*"pqrs"], 2000)
    a, b = random.normal(size=(2, 2000))
    frame = pd.DataFrame({"year": year, "a": np.where(year == "p", np.nan, a), "b": b})
    model = fit_model(frame.assign(y=a + b + random.normal(size=2000)), search=False)
    draws = [each["a"] for each in islice(imputations(model.fit.data, False), 20)]
    assert np.abs(draws).max() < 8
    assert {claim.id for claim in model.clear_claims} == {"a", "b"}


def test_a_flag_with_gaps_that_a_category_fixes_is_redundant(frame):
    kind = pd.Series(np.resize([*"pqr"], ROWS)).mask(np.arange(ROWS) < 20)
    model = fit_model(frame.assign(kind=kind, is_p=(kind == "p").astype(float).mask(kind.isna())), search=False)
    assert "is_p" not in model.predictors and comparison(model, "b").ci_high < -0.5


def test_an_imputation_far_from_the_first_is_pooled_as_its_own_fit_would_be():
    random = np.random.default_rng(0)
    a, slip, noise = random.normal(size=(3, 400))
    gaps = np.arange(400) < 100
    table = pd.DataFrame({"a": a, "b": np.where(gaps, np.nan, a + slip / 100), "y": a + noise})
    data = fit_model(table, features=("a", "b"), search=False).fit.data
    x, known = data.frame.cases["a"], data.frame.cases["b"]
    near, far = (np.where(data.frame.gaps["b"], each, known) for each in (x, x + slip))

    def fit_to(values):
        completed = data.with_frame(variables=data.frame.with_values({"b": values}).variables)
        return Fit.of(family_for("linear", data.response), completed, completed.matrix([Number("a"), Number("b")]))

    first, second = fit_to(near), fit_to(far)
    assert pooled(first, [{"b": far}]).estimates == pytest.approx((first.estimates + second.estimates) / 2, abs=1e-3)
