"""The two textbook models: a linear and a logistic regression, straight in every column, on complete rows."""

from dataclasses import dataclass

import numpy as np

from kaiki import Data, InputError, TerminalMessages, internal

from ..numerics.arrays import Mask, standard_deviation
from ..numerics.limits import LIMITS
from ..options import ClassOptions, ModelOptions
from .comparisons.effects import Effect, effects_of
from .comparisons.steps import asked_steps
from .dataset import Dataset
from .families import family_for
from .families.family import Method
from .families.logistic import Logistic
from .fits import Fit
from .model import Model
from .overall_test import null_log_likelihood, overall_f_test
from .pipeline import build_model
from .responses.class_metrics import ClassMetrics, class_metrics
from .selection.selection import Selection, select, with_exact_names
from .selection.target import class_reader, number_reader
from .validation import cross_validate

message = TerminalMessages(__file__)


@dataclass(frozen=True, kw_only=True, eq=False)
class LinearModel(Model):
    """The results of `ols`."""

    effects: list[Effect]
    target_logged: bool
    target_mean: float
    target_deviation: float
    r: float
    r_squared: float
    adjusted_r_squared: float
    centred: bool
    """Whether R² and F compare the model with the mean. With nothing to act as an intercept, they compare with zero."""
    f_statistic: float | None
    f_p_value: float | None
    degrees_of_freedom: int
    rmse: float
    residual_std_error: float
    intervals: str
    exact: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class LogisticModel(Model):
    """The results of `logistic`."""

    effects: list[Effect]
    positive: list[str]
    classes: list[list[str]]
    """The levels in each class. The first class is the reference."""
    class_counts: list[int]
    method: Method
    c: float | None
    standardize: bool = internal()
    log_likelihood: float
    pseudo_r_squared: float
    rows_fitted: int
    folds: int
    holdout: ClassMetrics | None


def select_linear(data: Data, options: ModelOptions) -> Selection:
    """Choose the complete rows and the columns for a number."""
    options = with_exact_names(data, options)
    return select(data, options, number_reader(options))


def select_classes(data: Data, options: ClassOptions) -> Selection:
    """Choose the complete rows and the columns for classes. Rows of counts that are to be split become cases."""
    options = with_exact_names(data, options)
    selection = select(data, options, class_reader(options))
    if options.test_size is None or selection.data.frame.weights is None:
        return selection
    cases = selection.data.sample(LIMITS.screened_rows)
    return Selection(cases, cases.matrix(selection.matrix.terms), selection.roles, selection.findings)


def fit_linear_model(data: Data, options: ModelOptions) -> LinearModel:
    """Fit the textbook's linear regression."""
    selection = select_linear(data, options)
    frame, target = selection.data.frame, selection.data.response
    model = build_model(
        Fit.of(family_for("linear", target), selection.data, selection.matrix),
        selection.findings,
        steps=asked_steps(data, options),
    )
    fit, r_squared, centred = model.fit, model.fit.explained, selection.matrix.constant is not None
    outcome = target.in_units(target.values)
    f_statistic, f_p_value = overall_f_test(fit) or (None, None)
    return LinearModel(
        **vars(model),
        effects=_effects(model),
        target_logged=target.logged,
        target_mean=frame.total(outcome) / frame.size,
        target_deviation=standard_deviation(outcome, frame.weights),
        r=float(np.sqrt(r_squared)),
        r_squared=r_squared,
        adjusted_r_squared=1 - (1 - r_squared) * (frame.size - centred) / fit.residual_degrees_of_freedom,
        centred=centred,
        f_statistic=f_statistic,
        f_p_value=f_p_value,
        degrees_of_freedom=fit.residual_degrees_of_freedom,
        rmse=float(np.sqrt(fit.dispersion * fit.residual_degrees_of_freedom / frame.size)),
        residual_std_error=float(np.sqrt(fit.dispersion)),
        intervals=model.covariance,
        exact=fit.is_exact,
    )


def fit_logistic_model(data: Data, options: ClassOptions, *, ridge: bool) -> LogisticModel:
    """Fit the textbook's logistic regression, on the training rows alone if there is a `test_size`."""
    whole = select_classes(data, options)
    target, rows = whole.data.response, training_rows(whole.data, options.test_size, options.seed)
    family = Logistic(len(target.classes), options.c, options.standardize, always_ridge=ridge, profile_intervals=True)
    training = whole if rows.all() else training_selection(whole, rows, options.test_size)
    held_out = None if training is whole else cross_validate(Fit.of(family, whole.data, whole.matrix))
    model = build_model(
        Fit.of(family, training.data, training.matrix),
        whole.findings,
        held_out=held_out,
        steps=asked_steps(data, options),
    )
    fit, holdout = model.fit, None
    if training is not whole:
        test, passes = whole.data.take(~rows), model.passes_overall_test
        chances = family.means(fit.linear_predictor_of(test.frame.cases))
        holdout = class_metrics(test.y, chances, fit.response.counts, passes_overall_test=passes, people=data.people)
    assert fit.log_likelihood is not None
    return LogisticModel(
        **vars(model),
        effects=_effects(model),
        positive=[level for levels in target.classes[1:] for level in levels],
        classes=target.classes,
        class_counts=target.counts.tolist(),
        method=fit.method,
        c=options.c if fit.method == "ridge" else None,
        standardize=options.standardize,
        log_likelihood=fit.log_likelihood,
        pseudo_r_squared=1 - fit.log_likelihood / null_log_likelihood(fit),
        rows_fitted=fit.frame.size,
        folds=len(model.held_out.split.folds),
        holdout=holdout,
    )


def _effects(model: Model) -> list[Effect]:
    return effects_of(model.fit, model.comparer.averager, model.associations, list(model.terms))


def training_rows(data: Dataset, test_size: float | None, seed: int) -> Mask:
    """All rows, or those that scikit-learn's unstratified split of the table trains on."""
    frame = data.frame
    training = np.ones(frame.rows, dtype=bool)
    if test_size is None:
        return training
    from sklearn.model_selection import train_test_split

    if frame.rows * (1 - test_size) >= 2:
        in_table_order = np.argsort(frame.positions, kind="stable")
        training[train_test_split(in_table_order, test_size=test_size, random_state=seed)[1]] = False
    if training.all() or len(np.unique(data.y[training])) < len(data.response.classes):
        raise InputError(message("no_class_to_train", size=test_size))
    return training


def training_selection(whole: Selection, rows: Mask, test_size: float | None) -> Selection:
    """Keep these rows only, scaled by themselves and without the columns that they cannot estimate."""
    data = whole.data.take(rows)
    matrix = data.matrix(whole.matrix.terms)
    if not matrix.slopes or matrix.rows <= matrix.size:
        raise InputError(message("few_rows_to_train", size=test_size))
    return Selection(data, matrix, whole.roles, whole.findings)
