"""A curve that the model misses, by Ramsey's RESET test and by trying the square of each number."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr

from kaiki import Translator

from ...numerics.arrays import Floats, Integers, Rows
from ...numerics.intervals import LARGE_SAMPLE
from ..families import Fit
from ..fitted import Fitted
from .check import ALPHA, MIN_DEGREES_OF_FREEDOM, Check

# Of the residual sum of squares, or of the deviance where the family has no dispersion.
MIN_SHARE, MIN_DEVIANCE_SHARE = 0.02, 0.005
URGENT_SHARE = 0.1
OPTIONS_SUGGESTED = 3


@dataclass(frozen=True, kw_only=True)
class Nonlinearity(Check):
    code = "nonlinearity"
    share: float
    p_value: float
    upwards: dict[str, bool]
    """Which way each curve bends, which says what logarithm could straighten it."""
    upwards_overall: bool

    @classmethod
    def run(cls, fitted: Fitted) -> Self | None:
        if not fitted.has_residuals or fitted.fit.residual_degrees_of_freedom < MIN_DEGREES_OF_FREEDOM:
            return None
        fit = fitted.fit.screened
        if fit.scores.std() <= 1e-9 * fit.pearson.std() or not (squares := _Squares(fit)).usable.any():
            return None
        gain, names = squares.gain, squares.names
        if fit.family.has_dispersion:
            total, degrees = float(fit.pearson @ fit.pearson), float(fit.residual_degrees_of_freedom - 1)
            shares, variance = gain / total, np.maximum(total - gain, 1e-12 * total) / degrees
        else:
            deviance, degrees = fit.family.deviances(fit.design.frame.y, fit.scores).sum(), LARGE_SAMPLE
            shares, variance = np.minimum(gain / deviance, 1), np.ones(len(gain))
        large = shares >= (MIN_SHARE if fit.family.has_dispersion else MIN_DEVIANCE_SHARE)
        clusters = fitted.covariance.clusters if fit is fitted.fit else None
        if large.any() and (fit.family.has_dispersion or clusters is not None):
            # The robust variance keeps uneven or linked errors from passing for a curve, and the classical one keeps
            # small samples honest.
            variance = np.maximum(variance, squares.robust_variance(clusters))
            degrees = min(degrees, fitted.covariance.degrees_of_freedom)
        p_values = np.minimum(2 * stdtr(degrees, -np.sqrt(gain / variance)) * squares.usable.sum(), 1)
        found = large & (p_values < ALPHA)
        curved = [names[index] for index in np.argsort(-shares[: len(names)]) if found[index]]
        return cls(
            found=bool(found.any()),
            columns=curved,
            share=float(shares.max()),
            p_value=float(p_values.min()),
            upwards={name: bool(squares.alignment[names.index(name)] > 0) for name in curved},
            upwards_overall=bool(squares.alignment[-2] > 0),
        )

    def explanation(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "explanation" if self.columns else "explanation_overall")

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        if fitted.adapts and self.columns:
            return self.say(t, "remedy_curve", option=t.option("curve", self.columns[:OPTIONS_SUGGESTED]))
        if logs := self._straightening(fitted)[:OPTIONS_SUGGESTED]:
            return self.say(t, "remedy_log", option=t.option("log", logs))
        if fitted.adapts:
            return self.say(t, "remedy_interact", option=t.option("interact", ["A:B"]))
        return self.say(t, "remedy_model")

    def _straightening(self, fitted: Fitted) -> list[str]:
        """A column's logarithm suits a curve that flattens out, and the target's suits one that bends upwards."""
        loggable, target = fitted.loggable, fitted.frame.target.name
        rises = {name: fitted.fit.estimates[0, span.start] > 0 for name, span in fitted.design.main_spans.items()}
        if flattening := [name for name in self.columns if name in loggable and self.upwards[name] != rises[name]]:
            return flattening
        bends_up = all(self.upwards.values()) if self.upwards else self.upwards_overall
        return [target] if bends_up and target in loggable else []

    def urgency(self, fitted: Fitted) -> int:
        return 3 if self.share >= URGENT_SHARE else 0


class _Squares:
    """What each straight number's square, and the square and cube of the score, would add to a fit."""

    def __init__(self, fit: Fit) -> None:
        self.fit, design = fit, fit.design
        straight = {
            name: span.start for name, span in design.main_spans.items() if design.headings[span.start].is_plain
        }
        self.names = [name for name in straight if design.frame.variables[name].can_bend]
        self.columns = [straight[name] for name in self.names]
        self.overlap = np.zeros((len(self.names) + 2, design.size))
        length, self.alignment = np.zeros((2, len(self.overlap)))
        for rows, added, basis in self._blocks():
            self.overlap += added @ basis.T
            length += np.einsum("ij,ij->i", added, added)
            self.alignment += added @ fit.pearson[rows]
        novel = length - (self.overlap**2).sum(axis=1)
        self.usable = novel > 1e-8 * length
        self.novel = np.where(self.usable, novel, np.inf)
        self.gain = self.alignment**2 / self.novel

    def _blocks(self) -> Iterator[tuple[Rows, Floats, Floats]]:
        fit, scores = self.fit, self.fit.scores[0]
        centre, spread = scores.mean(), scores.std()
        for rows, block in fit.design.matrices():
            part, roots = (scores[rows] - centre) / spread, np.sqrt(fit.weights[rows])
            added = np.vstack([np.square(block[self.columns]), part * part, part * part * part])
            yield rows, added * roots, fit.inverse_root.T @ block * roots

    def robust_variance(self, clusters: Integers | None) -> Floats:
        """The errors' variance as each added column meets it: HC3, summed within clusters if there are any."""
        variance, slopes = np.zeros(len(self.overlap)), self.alignment / self.novel
        sums = np.zeros((0 if clusters is None else clusters.max() + 1, len(variance)))
        for rows, added, basis in self._blocks():
            added -= self.overlap @ basis
            unit = added / np.sqrt(self.novel)[:, None]
            room = np.maximum(1 - np.einsum("ij,ij->j", basis, basis) - unit**2, 1e-3)
            scores = unit * (self.fit.pearson[rows] - slopes[:, None] * added) / room
            variance += (scores**2).sum(axis=1)
            if clusters is not None:
                np.add.at(sums, clusters[rows], scores.T)
        return variance if clusters is None else np.asarray((sums**2).sum(axis=0))
