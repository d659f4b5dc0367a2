"""The uncertainty of a fit's coefficients, under each assumption about the rows. There is one function for each."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import fdtrc

from ..numerics.arrays import Floats, Integers
from ..numerics.intervals import LARGE_SAMPLE, Estimate, critical_value, wald
from ..numerics.parallel import in_parallel
from .families import Fit
from .frame.gaps import gaps_of
from .solvers.factors import triangle

Kind = Literal["classical", "hc3", "cluster", "hac"]
# With more groups or more work than this, no single group matters enough to be worth leaving out.
MAX_JACKKNIFE_GROUPS, MAX_JACKKNIFE_WORK = 1000, 3e10
FILLED_ROWS_USED = 5000
MIN_BLOCKS, MAX_BLOCKS = 6, 100


@dataclass(frozen=True, eq=False)
class Covariance:
    kind: Kind
    root: Floats
    """L such that L L' is the covariance of the scaled coefficients, output after output."""
    degrees_of_freedom: float
    clusters: Integers | None = None
    """Each row's group or block of time, where only these are taken to be independent."""

    @property
    def critical_value(self) -> float:
        return critical_value(self.degrees_of_freedom)

    def estimate(self, value: float, gradient: Floats) -> Estimate:
        """The delta method, for a quantity with this gradient in the scaled coefficients."""
        return wald(value, float(np.linalg.norm(gradient @ self.root)), self.degrees_of_freedom)

    def joint_test(self, values: Floats, gradients: Floats) -> tuple[float, float] | None:
        """F and its p-value for all the values being zero. None if the clusters are too few to test so many."""
        if self.clusters is not None and 2 * len(values) > self.degrees_of_freedom:
            return None
        whitened = np.linalg.lstsq(gradients @ self.root, values, rcond=1e-15)[0]
        statistic = float(whitened @ whitened) / len(values)
        return statistic, float(fdtrc(len(values), self.degrees_of_freedom, statistic))

    def widened(self, root: Floats) -> "Covariance":
        """With an independent source of error added."""
        root = np.hstack([self.root, root])
        return replace(self, root=triangle(root.T).T if root.shape[1] > len(root) else root)


def classical(fit: Fit) -> Covariance:
    return Covariance("classical", np.sqrt(fit.dispersion) * fit.inverse_root, _degrees_of_freedom(fit))


def hc3(fit: Fit) -> Covariance:
    """For errors of unequal size. A fit with several outputs has no simple leverage, and each row is a cluster."""
    if len(fit.coefficients) > 1:
        return replace(cluster(fit, np.arange(fit.design.rows)), kind="hc3", clusters=None)
    return Covariance("hc3", fit.inverse_root @ _square_root(fit.influence[1]), _degrees_of_freedom(fit))


def cluster(fit: Fit, groups: Integers) -> Covariance:
    """For rows that are alike within a group: the jackknife over groups (CR3), with t on the groups less one."""
    count, size = int(groups.max()) + 1, len(fit.inverse_root)
    scores = _score_sums(fit, groups, count) @ fit.inverse_root
    if count <= MAX_JACKKNIFE_GROUPS and count * size**3 <= MAX_JACKKNIFE_WORK and not fit.is_penalized:
        members = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
        shifts = np.array([_shift_without(fit, rows, score) for rows, score in zip(members, scores, strict=True)])
        shifts *= np.sqrt((count - 1) / count)
    else:
        shifts = scores * np.sqrt(count / (count - 1) * (fit.design.rows - 1) / fit.residual_degrees_of_freedom)
    middle = shifts.T if count <= size else _square_root(shifts.T @ shifts)
    covariance = Covariance("cluster", fit.inverse_root @ middle, count - 1, groups)
    # Separated classes leave residuals near zero, which say nothing of the uncertainty.
    return covariance.widened(fit.inverse_root) if fit.is_penalized else covariance


def hac(fit: Fit) -> Covariance:
    """For errors that carry over in time: the same jackknife, over stretches of time long enough to be independent."""
    timeline = fit.design.frame.timeline
    assert timeline
    steps = np.unique(timeline.ticks, return_inverse=True)[1]
    times = int(steps.max()) + 1
    carry_over = min(max(timeline.autocorrelation(fit.residuals[0], 1)[0], 0), 0.99)
    # Blocks miss the share memory / length of the variance, so they lengthen with the series as well as multiply.
    memory = 2 * carry_over / (1 - carry_over**2)
    length = max(2.5 * times ** (1 / 3), np.sqrt(memory * times))
    count = min(int(np.clip(times // length, MIN_BLOCKS, MAX_BLOCKS)), times)
    return replace(cluster(fit, steps * count // times), kind="hac")


def for_dependent_rows(fit: Fit) -> Covariance | None:
    """The covariance that the frame's groups or time order call for, or None if its rows are independent."""
    frame = fit.design.frame
    if frame.clusters:
        return cluster(fit, frame.clusters.codes)
    return hac(fit) if frame.timeline and frame.timeline.can_forecast else None


def with_filling_error(covariance: Covariance, fit: Fit) -> Covariance:
    """Adds what the coefficients inherit from the uncertainty of the regressions that filled the gaps."""
    design, frame, filling = fit.design, fit.design.frame, fit.design.frame.filling
    if not (gaps := gaps_of(frame)):
        return covariance
    middle = np.zeros((fit.inverse_root.shape[1],) * 2)
    for name, missing in gaps.items():
        assert filling
        rows = np.flatnonzero(missing)
        some = rows[:: max(1, len(rows) // FILLED_ROWS_USED)]
        cases, flags = ({key: values[some] for key, values in each.items()} for each in (frame.cases, gaps))
        block, nudge = design.encode(cases), 1e-3 * frame.variables[name].deviation
        slopes = fit.coefficients @ (design.encode({**cases, name: cases[name] + nudge}) - block) / nudge
        changes = np.einsum("abn,bn->an", fit.family.variances(fit.scores[:, some]), slopes)
        pulls = (changes[:, None] * block).reshape(-1, len(some)) * (len(rows) / len(some))
        features, root = filling.features(cases, flags), filling.regressions[name].root
        added = np.linalg.multi_dot([fit.inverse_root.T, pulls, features.T, root])
        middle += added @ added.T
    return covariance.widened(fit.inverse_root @ _square_root(middle))


def _degrees_of_freedom(fit: Fit) -> float:
    return fit.residual_degrees_of_freedom if fit.family.has_dispersion else LARGE_SAMPLE


def _square_root(matrix: Floats) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    root: Floats = vectors * np.sqrt(np.maximum(values, 0))
    return root


def _score_sums(fit: Fit, groups: Integers, count: int) -> Floats:
    design, sums = fit.design, np.zeros((count, len(fit.inverse_root)))

    def add(members: Integers) -> None:
        for rows, block in design.matrices(members):
            scores = (fit.residuals[:, None, rows] * block).reshape(len(fit.inverse_root), -1)
            starts = np.flatnonzero(np.diff(groups[rows], prepend=-1))
            sums[groups[rows][starts]] += np.add.reduceat(scores, starts, axis=1).T

    # Each thread gets whole groups, so that no two write to one sum.
    order = np.argsort(groups, kind="stable")
    ordered = groups[order]
    cuts = np.searchsorted(ordered, [ordered[stretch.start] for stretch in design.stretches[1:]])
    in_parallel(add, np.split(order, cuts), design.cells)
    return sums


def _shift_without(fit: Fit, members: Integers, score: Floats) -> Floats:
    """How far the whitened coefficients move when these rows are left out, by one Newton step."""
    outputs, size = fit.coefficients.shape
    information = np.zeros((outputs, size, outputs, size))
    for rows, block in fit.design.matrices(members):
        for output, variances in enumerate(fit.family.variances(fit.scores[:, rows])):
            information[output] += ((variances[:, None] * block) @ block.T).transpose(1, 0, 2)
    share = fit.inverse_root.T @ information.reshape(len(score), -1) @ fit.inverse_root
    # A term that only this group informs has a share of 1 and a score of 0, and stays where it is.
    return np.linalg.solve((1 + 1e-8) * np.eye(len(score)) - share, score)
