"""The two textbook models: a linear and a logistic regression, straight in every column, on complete rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kaiki import Data, InputError, TerminalMessages, internal

from ..numerics.arrays import Mask
from ..options import ClassOptions, ModelOptions, SearchOptions
from .comparisons.effects import Effect, effects_of
from .design import Design
from .families import Linear, Logistic
from .families.family import Method
from .frame.frame import Frame
from .frame.selection import Selection, TargetReader, select, with_exact_names
from .frame.target import class_target, numeric_target
from .model import Model
from .pipeline import build_model, is_beyond_luck, null_log_likelihood, overall_test
from .scores import Scores, score
from .validation import cross_validate

message = TerminalMessages(__file__)


@dataclass(frozen=True, kw_only=True, eq=False)
class LinearModel(Model):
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
    holdout: Scores | None


def numeric_reader(options: ModelOptions) -> TargetReader:
    return partial(numeric_target, logged=options.target in options.log)


def class_reader(options: ClassOptions | SearchOptions) -> TargetReader:
    if options.target in options.log:
        raise InputError(message("class_target_logged", column=options.target))
    return partial(class_target, positive=options.positive, reference=options.reference.get(options.target))


def select_linear(data: Data, options: ModelOptions) -> Selection:
    options = with_exact_names(data, options)
    key = select_linear, repr([getattr(options, name) for name in ModelOptions.__struct_fields__])
    if key not in data.memory:
        data.memory[key] = select(data, options, numeric_reader(options))
    selection: Selection = data.memory[key]
    return selection


def select_classes(data: Data, options: ClassOptions) -> Selection:
    options = with_exact_names(data, options)
    return select(data, options, class_reader(options))


def fit_linear_model(data: Data, options: ModelOptions) -> LinearModel:
    selection = select_linear(data, options)
    design, target = selection.design, selection.design.frame.target
    model = build_model(design, Linear(target.logged), options.seed, selection.findings)
    fit, r_squared, centred = model.fitted.fit, model.fitted.explained, design.constant is not None
    outcome = np.exp(target.values) if target.logged else target.values
    f_statistic, f_p_value = overall_test(model.fitted) or (None, None)
    return LinearModel(
        **vars(model),
        effects=_effects(model),
        target_logged=target.logged,
        target_mean=float(outcome.mean()),
        target_deviation=float(outcome.std(ddof=1)),
        r=float(np.sqrt(r_squared)),
        r_squared=r_squared,
        adjusted_r_squared=1 - (1 - r_squared) * (design.rows - centred) / fit.residual_degrees_of_freedom,
        centred=centred,
        f_statistic=f_statistic,
        f_p_value=f_p_value,
        degrees_of_freedom=fit.residual_degrees_of_freedom,
        rmse=float(np.sqrt(fit.dispersion * fit.residual_degrees_of_freedom / design.rows)),
        residual_std_error=float(np.sqrt(fit.dispersion)),
        intervals=model.covariance,
        exact=fit.is_exact,
    )


def fit_logistic_model(data: Data, options: ClassOptions, *, ridge: bool) -> LogisticModel:
    selection = select_classes(data, options)
    whole = selection.design
    target, training = whole.frame.target, training_rows(whole.frame, options.test_size, options.seed)
    family = Logistic(len(target.classes), options.c, options.standardize, always_ridge=ridge)
    design = whole if training.all() else training_design(whole, training, options.test_size)
    held_out = None if design is whole else cross_validate(family.fit(whole))
    model = build_model(design, family, options.seed, selection.findings, held_out=held_out)
    fit, holdout = model.fitted.fit, None
    if design is not whole:
        test = whole.frame.take(~training)
        chances = family.means(design.scores(fit.coefficients, test.cases))
        luck = is_beyond_luck(model.fitted, model.held_out)
        holdout = score(test.y, chances, design.frame.target.counts, beyond_luck=luck, people=test.people)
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
        rows_fitted=design.rows,
        folds=len(model.held_out.split.folds),
        holdout=holdout,
    )


def _effects(model: Model) -> list[Effect]:
    return effects_of(model.fitted, model.comparer.averager, model.associations, list(model.terms))


def training_rows(frame: Frame, test_size: float | None, seed: int) -> Mask:
    """All rows, or those that scikit-learn's unstratified split of the table trains on."""
    training = np.ones(frame.rows, dtype=bool)
    if test_size is None:
        return training
    from sklearn.model_selection import train_test_split

    if frame.rows * (1 - test_size) >= 2:
        in_table_order = np.argsort(frame.positions, kind="stable")
        training[train_test_split(in_table_order, test_size=test_size, random_state=seed)[1]] = False
    if training.all() or len(np.unique(frame.y[training])) < len(frame.target.classes):
        raise InputError(message("no_class_to_train", size=test_size))
    return training


def training_design(whole: Design, rows: Mask, test_size: float | None) -> Design:
    """A design that knows these rows only: scaled by them, and without the columns that they cannot estimate."""
    design = Design.of(whole.frame.take(rows), whole.terms)
    if not design.slopes or design.rows <= design.size:
        raise InputError(message("few_rows_to_train", size=test_size))
    return design
