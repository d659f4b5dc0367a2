"""Two models' errors on the rows that both held out, and the uncertainty of the difference."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..models.responses.numbers import Numbers
from ..models.validation import HeldOut
from ..numerics.arrays import Floats

Metric = Literal["rmse", "log_rmse", "log_loss"]
Obstacle = Literal["other_table", "other_target", "other_split", "no_common_measure", "few_rows"]
FEWEST_ROWS = 10
SMALLEST_PROBABILITY = 1e-15
# Errors that differ by less than this share are those of one model, but for rounding.
SAME = 1e-9


@dataclass(frozen=True)
class Difference:
    """The second model's error less the first's."""

    estimate: float
    ci_low: float
    ci_high: float
    clear: bool


@dataclass(frozen=True)
class Scores:
    metric: Metric
    first: float
    second: float
    difference: Difference
    rows: int
    split: str
    same_folds: bool


def compare_scores(first: HeldOut, second: HeldOut) -> Scores | Obstacle:
    """For two models of one table."""
    one, other = first.data.response, second.data.response
    if (one.name, one.classes) != (other.name, other.classes):
        return "other_target"
    # Two classes or scales pass, but not two durations: a row that is still running has no error of its own.
    if not (one.classes or (type(one) is type(other) and isinstance(one, Numbers))):
        return "no_common_measure"
    if _manner(first) != _manner(second):
        return "other_split"
    metric: Metric = "log_loss" if one.classes else "log_rmse" if one.logged and other.logged else "rmse"
    both = _by_row(first, metric).merge(_by_row(second, metric), on="row", suffixes=("", "_second"))
    cases = np.minimum(both["cases"].to_numpy(), both["cases_second"].to_numpy())
    if cases.sum() < FEWEST_ROWS or both["unit"].nunique() < 2:
        return "few_rows"
    losses = [both[name].to_numpy() for name in ("loss", "loss_second")]
    if not np.allclose(both["weight"] / both["weight"].mean(), both["weight_second"] / both["weight_second"].mean()):
        return "other_split"
    weights = both["weight"].to_numpy()
    errors = [float(np.average(loss, weights=cases * weights)) ** (1 if one.classes else 0.5) for loss in losses]
    are_counts = first.split.kind == "random" and first.data.frame.counted_by is not None
    margin = _margin(losses[1] - losses[0], cases, weights, None if are_counts else pd.factorize(both["unit"])[0])
    # The difference of two roots is the difference of their squares over their sum.
    margin /= 1 if one.classes else sum(errors) or 1
    gap = errors[1] - errors[0]
    gap, margin = (0.0, 0.0) if max(abs(gap), margin) <= SAME * max(errors) else (gap, margin)
    difference = Difference(gap, gap - margin, gap + margin, abs(gap) > margin)
    same_folds = bool((both["fold"] == both["fold_second"]).all())
    return Scores(metric, errors[0], errors[1], difference, int(cases.sum()), first.split.kind, same_folds)


def _manner(held_out: HeldOut) -> tuple[str, str | None, str | None]:
    """New rows, new groups and later times are tasks of different difficulty."""
    frame, kind = held_out.data.frame, held_out.split.kind
    return kind, frame.groups.column if frame.groups and kind == "group" else None, frame.counted_by


def _by_row(held_out: HeldOut, metric: Metric) -> pd.DataFrame:
    """Each table row's mean loss, its cases and their weight, its fold, and the unit whose errors go together."""
    frame, split = held_out.data.frame, held_out.split
    units = {"random": frame.positions, "forward": split.parts, "group": frame.groups and frame.groups.codes}
    weights = np.ones(frame.rows) if frame.prior_weights is None else frame.prior_weights
    columns = {"row": frame.positions, "weight": weights, "fold": split.parts, "unit": np.asarray(units[split.kind])}
    cases = pd.DataFrame({name: values[split.predicted] for name, values in columns.items()})
    rows = cases.assign(loss=_losses(held_out, metric)).groupby("row")
    return rows[["weight", "fold", "unit"]].first().assign(loss=rows["loss"].mean(), cases=rows.size())


def _losses(held_out: HeldOut, metric: Metric) -> Floats:
    response, means = held_out.data.response, held_out.means
    outcomes = response.outcomes[:, held_out.split.predicted]
    y = outcomes[0]
    if metric == "log_loss":
        of_own_class = np.where(y, means[-1], 1 - means[-1]) if len(outcomes) == 1 else (outcomes * means).sum(axis=0)
        return np.asarray(-np.log(np.maximum(of_own_class, SMALLEST_PROBABILITY)))
    if response.logged and metric == "rmse":
        # Duan's smearing: the exponential of a mean logarithm falls short of the mean.
        return np.asarray(np.square(np.exp(y) - np.exp(means[0]) * np.exp(y - means[0]).mean()))
    return np.asarray(np.square(y - means[0]))


def _margin(differences: Floats, cases: Floats, weights: Floats, units: np.ndarray | None) -> float:
    """Half the width of a 95% interval for the mean. Without `units`, every case is independent."""
    deviations = weights * (differences - np.average(differences, weights=cases * weights))
    if units is None:
        count, squares = cases.sum(), cases @ deviations**2
    else:
        count, squares = units.max() + 1, np.square(np.bincount(units, cases * deviations)).sum()
    return float(stdtrit(count - 1, 0.975) * np.sqrt(squares * count / (count - 1)) / (cases @ weights))
