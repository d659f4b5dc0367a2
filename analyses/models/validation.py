"""How well a model predicts rows that it has not seen, beside a baseline that needs no model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats, Mask
from ..numerics.parallel import in_parallel
from ..roles import Timeline
from .design import Design
from .families import Family, Fit
from .frame.frame import Frame
from .frame.gaps import Filling, gaps_of
from .scores import Scores, score
from .solvers.factors import stack_factors
from .solvers.rows import TrainingRows
from .splitters import Split
from .terms import Term

Baseline = Literal["mean", "last_value", "last_season"]
Fold = tuple[Frame, Frame]
"""The training rows and the held-out rows."""
TYPICAL_COLUMNS = 50


class Learner(NamedTuple):
    family: Family
    choose_terms: Callable[[Frame], Sequence[Term]]


@dataclass(frozen=True)
class Errors:
    """The held-out errors of a numeric target."""

    folds: int
    rmse: float
    baseline_rmse: float
    r_squared: float
    """The share of the baseline's squared error that the model removes."""
    beats_baseline: bool
    rows: int
    split: str
    baseline: Baseline

    @property
    def loss(self) -> float:
        return self.rmse


@dataclass(frozen=True, eq=False)
class HeldOut:
    frame: Frame
    family: Family
    scores: Floats
    """Each row's score from a fit that has not seen it. The rows before the first forward fold have none."""

    @property
    def split(self) -> Split:
        assert self.frame.split
        return self.frame.split

    @property
    def rows(self) -> Mask | slice:
        return self.split.parts > 0 if self.split.kind == "forward" else slice(None)

    @property
    def means(self) -> Floats:
        """The predictions for those rows, on the scale that is fitted."""
        return self.family.means(np.clip(self.scores[:, self.rows], *self.family.limits))

    def summarize(self, *, beyond_luck: bool = True) -> Errors | Scores:
        """Noise often wins by a little, so a win counts only if it is `beyond_luck`."""
        frame, split = self.frame, self.split
        y, means = frame.y[self.rows], self.means
        if frame.target.classes:
            scores = score(y, means, frame.target.counts, beyond_luck=beyond_luck, people=frame.people)
            return replace(scores, split=split.kind)
        errors = {name: _rmse(y - guesses[self.rows]) for name, guesses in _baselines(frame, split).items()}
        baseline, rmse = min(errors, key=lambda name: errors[name]), _rmse(y - means[0])
        beats = rmse < errors[baseline] and beyond_luck
        r_squared = 1 - (rmse / errors[baseline]) ** 2 if errors[baseline] else 0.0
        return Errors(len(split.folds), rmse, errors[baseline], r_squared, beats, len(y), split.kind, baseline)


def cross_validate(fit: Fit) -> HeldOut:
    """For terms that learn nothing from the rows. The parts' factors give each fold's almost for free."""
    design, split = fit.design, fit.design.frame.split
    assert split
    factors, scores = design.part_factors, np.zeros_like(fit.scores)

    def predict(fold: tuple[list[int], int]) -> None:
        parts, held_out = fold[0], split.rows_of_parts[fold[1]]
        factor = stack_factors([np.vstack([factors[part] for part in parts])])
        # Least squares needs the factor alone.
        rows = None if fit.family.has_even_variance else split.rows_of(parts)
        scores[:, held_out] = design.scores_of(held_out, fit.family.refit(TrainingRows.of(design, rows, factor), fit))

    in_parallel(predict, split.folds, design.cells)
    return HeldOut(design.frame, fit.family, scores)


def folds_of(frame: Frame) -> list[Fold]:
    """Gaps are filled by what each fold's training rows alone show."""
    assert frame.split
    folds = [(frame.take(training), frame.take(held_out)) for training, held_out in frame.split]
    if not (gaps := gaps_of(frame)):
        return folds

    def filled(fold: Fold) -> Fold:
        filling = Filling.learn(fold[0], gaps)
        return filling.apply(fold[0]), filling.apply(fold[1])

    return in_parallel(filled, folds, frame.rows * len(frame.variables))


def cross_validate_afresh(frame: Frame, folds: list[Fold], learners: Sequence[Learner]) -> list[HeldOut]:
    """Everything is learned again in each fold, the choice of terms included. Give the slowest learner first."""
    assert frame.split

    def predict(task: tuple[Learner, Fold]) -> Floats:
        (family, choose_terms), (training, held_out) = task
        design = Design.of(training, choose_terms(training))
        return design.scores(family.refit(TrainingRows.of(design)), held_out.cases)

    predictions = iter(in_parallel(predict, list(product(learners, folds)), frame.rows * TYPICAL_COLUMNS))
    scores = np.zeros((len(learners), max(len(frame.target.classes) - 1, 1), frame.rows))
    for own, (_, part) in product(scores, frame.split.folds):
        own[:, frame.split.rows_of_parts[part]] = next(predictions)
    return [HeldOut(frame, learner.family, own) for learner, own in zip(learners, scores, strict=True)]


def _rmse(errors: Floats) -> float:
    return float(np.sqrt(errors @ errors / len(errors)))


def _baselines(frame: Frame, split: Split) -> dict[Baseline, Floats]:
    centre = frame.y.mean()
    sums, counts = np.bincount(split.parts, frame.y - centre), np.bincount(split.parts)
    means = np.full(len(counts), centre)
    for parts, held_out in split.folds:
        means[held_out] += sums[parts].sum() / counts[parts].sum()
    baselines: dict[Baseline, Floats] = {"mean": means[split.parts]}
    if split.kind == "forward" and (timeline := frame.timeline):
        cycles: dict[Baseline, int | None] = {"last_value": 1, "last_season": timeline.period}
        for name, cycle in cycles.items():
            if cycle:
                naive = _naive_forecast(frame.y, timeline, split, cycle)
                baselines[name] = np.where(np.isnan(naive), baselines["mean"], naive)
    return baselines


def _naive_forecast(y: Floats, timeline: Timeline, split: Split, cycle: int) -> Floats:
    """The last value that the training rows have for the same series and the same place in the cycle."""
    rows = pd.DataFrame({"place": timeline.series * cycle + timeline.ticks % cycle, "tick": timeline.ticks, "y": y})
    forecast = np.full(len(y), np.nan)
    for training, held_out in split:
        last = rows.iloc[training].groupby(["place", "tick"])["y"].mean().groupby("place").last()
        forecast[held_out] = last.reindex(rows["place"].iloc[held_out]).to_numpy()
    return forecast
