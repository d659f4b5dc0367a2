"""How well class probabilities match what happened. Everything here is an aggregate."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from kaiki import SMALLEST_GROUP, internal

from ...numerics.arrays import Floats, Integers

THRESHOLDS = np.arange(101) / 100
ROC_POINTS = 200
CALIBRATION_GROUPS = 10
LUCKY_ERRORS = 3


class CalibrationGroup(Struct, frozen=True):
    """Rows with about the same predicted probability, and how often the event happened in them."""

    predicted: float
    observed: float
    rows: int


class Curves(Struct, frozen=True):
    """For two classes: the rows called positive at each threshold, and the ROC curve."""

    true_positives: list[int]
    false_positives: list[int]
    false_positive_rate: list[float]
    true_positive_rate: list[float]


@dataclass(frozen=True)
class ClassMetrics:
    """The held-out accuracy, log loss and AUC of a model of classes."""

    rows: int
    correct: int
    accuracy: float
    baseline_accuracy: float
    log_loss: float
    baseline_log_loss: float
    better_probabilities: bool
    beats_baseline: bool
    auc: float | None
    """With more than two classes, the mean of each class against the rest."""
    confusion: list[list[int]]
    """Actual classes by predicted classes."""
    calibration: list[CalibrationGroup]
    curves: Curves | None = internal()
    split: str = "random"

    @property
    def loss(self) -> float:
        return self.log_loss

    @property
    def is_useful(self) -> bool:
        return self.beats_baseline or self.better_probabilities


def class_metrics(
    codes: Integers, probabilities: Floats, counts: Integers, *, passes_overall_test: bool = True, people: bool = False
) -> ClassMetrics:
    """Judge the probabilities beside a baseline that knows only the `counts`. For `people`, curves are coarser."""
    classes, rows = probabilities.shape
    # Rounding error must not break ties.
    probabilities = probabilities.round(12)
    predicted = probabilities[1] >= 0.5 if classes == 2 else probabilities.argmax(axis=0)
    confusion = np.bincount(codes.astype(np.int64) * classes + predicted, minlength=classes**2).reshape(classes, -1)
    actual = confusion.sum(axis=1)
    baseline_correct = int(actual[counts.argmax()])
    correct = int(np.trace(confusion))
    events = range(1, 2) if classes == 2 else range(classes)
    ranked = [(np.sort(probabilities[k][codes == k]), np.sort(probabilities[k][codes != k])) for k in events]
    areas = [_area(hits, others) for hits, others in ranked if len(hits) and len(others)]
    chances, happened = (probabilities[1], codes == 1) if classes == 2 else (probabilities.max(0), predicted == codes)
    log_loss = _log_loss(probabilities[codes, np.arange(rows)])
    baseline_log_loss = float(-actual @ np.log(counts / counts.sum()) / rows)
    better_probabilities = passes_overall_test and log_loss < baseline_log_loss
    # On noise, a model gets more rows right than the baseline a third of the time, but with worse probabilities.
    luck = LUCKY_ERRORS * np.sqrt(baseline_correct * (1 - baseline_correct / rows))
    return ClassMetrics(
        rows=rows,
        correct=correct,
        accuracy=correct / rows,
        baseline_accuracy=baseline_correct / rows,
        log_loss=log_loss,
        baseline_log_loss=baseline_log_loss,
        better_probabilities=better_probabilities,
        beats_baseline=bool(correct > baseline_correct + (0 if better_probabilities else luck)),
        auc=float(np.mean(areas)) if areas else None,
        confusion=confusion.tolist(),
        calibration=_calibration(chances, happened.astype(float)),
        curves=_curves(*ranked[0], people) if classes == 2 and areas else None,
    )


def _log_loss(chances: Floats) -> float:
    return float(-np.log(np.maximum(chances, 1e-15)).mean())


def _area(hits: Floats, others: Floats) -> float:
    below = np.searchsorted(others, hits, side="left").sum() + np.searchsorted(others, hits, side="right").sum()
    return float(below / (2 * len(hits) * len(others)))


def _at_least(ordered: Floats, thresholds: Floats) -> Integers:
    return len(ordered) - np.searchsorted(ordered, thresholds, side="left")


def _curves(hits: Floats, others: Floats, people: bool) -> Curves:
    thresholds = _coarse_thresholds(np.sort(np.append(hits, others))) if people else THRESHOLDS
    samples = [] if people else [values[:: max(1, 2 * len(values) // ROC_POINTS)] for values in (hits, others)]
    corners = np.unique(np.concatenate([*samples, thresholds, [0.0, 2.0]]))
    rates = np.unique(np.column_stack([_at_least(v, corners) / len(v) for v in (others, hits)]).round(4), axis=0)
    return Curves(_at_least(hits, thresholds).tolist(), _at_least(others, thresholds).tolist(), *rates.T.tolist())


def _coarse_thresholds(chances: Floats) -> Floats:
    """Outwards from 50%, each threshold stands still until several rows have crossed it, so that none is seen alone."""
    called, middle, thresholds = _at_least(chances, THRESHOLDS), len(THRESHOLDS) // 2, THRESHOLDS.copy()
    for outwards in (range(middle, len(called)), range(middle, -1, -1)):
        last = middle
        for index in outwards:
            left_over = min(called[index], len(chances) - called[index])
            if abs(called[index] - called[last]) >= SMALLEST_GROUP and not 0 < left_over < SMALLEST_GROUP:
                last = index
            thresholds[index] = THRESHOLDS[last]
    return thresholds


def _calibration(chances: Floats, happened: Floats) -> list[CalibrationGroup]:
    count = int(np.clip(len(chances) // 20, 2, CALIBRATION_GROUPS))
    groups = np.searchsorted(np.quantile(chances, np.arange(1, count) / count), chances)
    totals = zip(np.bincount(groups, chances), np.bincount(groups, happened), np.bincount(groups), strict=True)
    return [CalibrationGroup(float(p / rows), float(o / rows), int(rows)) for p, o, rows in totals if rows]
