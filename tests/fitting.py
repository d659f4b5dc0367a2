"""Models fitted straight from a DataFrame, and random tables to fit them on."""

import numpy as np
import pandas as pd
from scipy.special import expit

from kaiki.analyses import forecast, logistic, model, ols
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_like, read_table


def fit_ols(frame, target="y", **options):
    return ols.compute(read_table(frame, ReadOptions(), {}), ols.Options(target=target, **options))


def fit_logistic(frame, target="y", **options):
    return logistic.compute(read_table(frame, ReadOptions(), {}), logistic.Options(target=target, **options))


def fit_model(frame, target="y", **options):
    return model.compute(read_table(frame, ReadOptions(), {}), model.Options(target=target, **options))


def fit_forecast(frame, target="y", **options):
    return forecast.compute(read_table(frame, ReadOptions(), {}), forecast.Options(target=target, **options))


def predict(fitted, training, rows):
    return model.predict(fitted, read_like(rows, read_table(training, ReadOptions(), {}), ReadOptions(), {}))


def folds_in_table_order(fitted):
    frame = fitted.held_out.data.frame
    return frame.split.parts[np.argsort(frame.positions)]


def comparison(fitted, column, level=None):
    return next(each for each in fitted.comparisons if each.column == column and level in (None, each.level))


def values(model, field):
    return np.array([getattr(term, field) for term in model.terms], dtype=float)


def codes(model):
    return {finding.code for finding in model.findings}


def random_design(seed, rows=None):
    """Correlated columns of mixed sizes and a category; the same as a matrix; and a linear predictor."""
    random = np.random.default_rng(seed)
    rows, width = rows or int(random.integers(150, 500)), int(random.integers(2, 6))
    scores = random.normal(size=(rows, width)) + 0.6 * random.normal(size=(rows, 1))
    frame = pd.DataFrame((scores + random.normal(size=width)) * 10.0 ** random.integers(-2, 4, width)).add_prefix("x")
    frame["g"] = random.choice(["a", "b", "c"], rows)
    matrix = np.column_stack([np.ones(rows), frame.iloc[:, :width], frame.g == "b", frame.g == "c"]).astype(float)
    return frame, matrix, scores @ random.normal(0, 0.5, width) + 0.5 * matrix[:, -1]


def linear_table(seed, rows=None):
    frame, matrix, score = random_design(seed, rows)
    return frame.assign(y=score + np.random.default_rng([seed, 1]).normal(size=len(score))), matrix


def binary_table(seed, rows=None):
    frame, matrix, score = random_design(seed, rows)
    return frame.assign(y=(np.random.default_rng([seed, 1]).random(len(score)) < expit(score)).astype(int)), matrix
