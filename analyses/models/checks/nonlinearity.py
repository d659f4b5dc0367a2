"""A curve that the model misses, by Ramsey's RESET test and by trying the square of each number."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr

from kaiki import Translator

from ...numerics.arrays import Floats, Mask, Rows, rank_correlation
from ...numerics.intervals import LARGE_SAMPLE
from ..dependence import dependence_of
from ..dependence.score_test import score_test
from ..fits import Fit
from .check import ALPHA, MIN_DEGREES_OF_FREEDOM, Check, loggable

# Of the residual sum of squares, or of the deviance where the family has no dispersion.
MIN_SHARE, MIN_DEVIANCE_SHARE = 0.02, 0.005
URGENT_SHARE, KNOWN_CURVE_ALPHA = 0.1, 0.05
TURNED_SHARE, TURNED_Z = 0.25, 1
OPTIONS_SUGGESTED = 3


@dataclass(frozen=True, kw_only=True)
class Nonlinearity(Check):
    """Tests what squares would add (Ramsey 1969)."""

    code = "nonlinearity"
    share: float
    p_value: float
    upwards: dict[str, bool]
    """Which way each curve bends, which says what logarithm could straighten it."""
    upwards_overall: bool
    turning: list[str]
    """The columns whose curve rises in one part of the rows and falls in another."""

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        if not fit.has_residuals or fit.residual_degrees_of_freedom < MIN_DEGREES_OF_FREEDOM:
            return None
        fit, is_dependent, rejected = fit.screened, fit.covariance.kind != "classical", fit.rejected_curves
        if fit.linear_predictor.std() <= 1e-9 * fit.pearson.std() or not (squares := _Squares(fit)).usable.any():
            return None
        gain, names, has_dispersion = squares.gain, squares.names, fit.family.has_dispersion
        if has_dispersion:
            total, degrees = float(fit.pearson @ fit.pearson), float(fit.residual_degrees_of_freedom - 1)
            variance = np.maximum(total - gain, 1e-12 * total) / degrees
        else:
            total, degrees = float(fit.family.deviances(fit.data.y, fit.linear_predictor).sum()), LARGE_SAMPLE
            variance = np.ones(len(gain))
        shares, p_values = np.minimum(gain / total, 1), 2 * stdtr(degrees, -np.sqrt(gain / variance))
        large, dependence = shares >= (MIN_SHARE if has_dispersion else MIN_DEVIANCE_SHARE), dependence_of(fit.frame)
        # The variances of independent classes follow from their means, and need no robust test.
        doubted = large & (has_dispersion or is_dependent)
        for index, direction in zip(np.flatnonzero(doubted), squares.directions(doubted), strict=True):
            deviance = total if has_dispersion else None
            test = score_test(dependence, direction[None], fit.pearson, fit.leverage, fit.matrix.size, deviance)
            p_values[index] = test.p_value
        p_values = np.minimum(p_values * squares.usable.sum(), 1)
        # One far row can cost a true curve its held-out lead, and the line must not then pass for the whole story.
        is_known = np.array([*(name in rejected for name in names), False, False]) & (shares >= URGENT_SHARE)
        found = large & (p_values < np.where(is_known, KNOWN_CURVE_ALPHA, ALPHA))
        curved = [names[index] for index in np.argsort(-shares[: len(names)]) if found[index]]
        return cls(
            found=bool(found.any()),
            columns=curved,
            share=float(shares.max()),
            p_value=float(p_values.min()),
            upwards={name: bool(squares.alignment[names.index(name)] > 0) for name in curved},
            upwards_overall=bool(squares.alignment[-2] > 0),
            turning=[name for name in curved if squares.turns(name)],
        )

    def explanation(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "explanation" if self.columns else "explanation_overall")

    def remedy(self, t: Translator, fit: Fit) -> str:
        if fit.is_searched and self.columns:
            return self.say(t, "remedy_curve", option=t.option("curve", self.columns[:OPTIONS_SUGGESTED]))
        if logs := self._straightening(fit)[:OPTIONS_SUGGESTED]:
            return self.say(t, "remedy_log", option=t.option("log", logs))
        if fit.is_searched:
            return self.say(t, "remedy_interact", option=t.option("interact", ["A:B"]))
        return self.say(t, "remedy_model")

    def _straightening(self, fit: Fit) -> list[str]:
        """A column's logarithm suits a curve that flattens out, and the target's suits one that bends upwards."""
        can_log, target = loggable(fit), fit.response.name
        rises = {name: fit.estimates[0, span.start] > 0 for name, span in fit.matrix.main_spans.items()}
        if flattening := [name for name in self.columns if name in can_log and self.upwards[name] != rises[name]]:
            return flattening
        bends_up = all(self.upwards.values()) if self.upwards else self.upwards_overall
        return [target] if bends_up and target in can_log else []

    def urgency(self, fit: Fit) -> int:
        return 3 if self.share >= URGENT_SHARE else 0


class _Squares:
    """What each straight number's square, and the square and cube of the linear predictor, would add to a fit."""

    def __init__(self, fit: Fit) -> None:
        self.fit, matrix = fit, fit.matrix
        straight = {
            name: span.start for name, span in matrix.main_spans.items() if matrix.headings[span.start].is_plain
        }
        self.names = [name for name in straight if matrix.frame.variables[name].can_bend]
        self.columns = [straight[name] for name in self.names]
        self.overlap = np.zeros((len(self.names) + 2, matrix.size))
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
        fit, linear = self.fit, self.fit.linear_predictor[0]
        centre, spread = linear.mean(), linear.std()
        for rows, block in fit.matrix.arrays():
            part, roots = (linear[rows] - centre) / spread, np.sqrt(fit.variances[rows])
            added = np.vstack([np.square(block[self.columns]), part * part, part * part * part])
            yield rows, added * roots, fit.inverse_root.T @ block * roots

    def turns(self, name: str) -> bool:
        """Whether the plain rows fall on one side of the vertex that its square would give, and rise on the other."""
        fit, index = self.fit, self.names.index(name)
        column, square = self.columns[index], self.alignment[index] / self.novel[index]
        slope = fit.coefficients[0, column] - square * fit.inverse_root[column] @ self.overlap[index]
        vertex = fit.matrix.centre[column] - fit.matrix.scale[column] * slope / (2 * square)
        x, y = fit.frame.cases[name], fit.data.y
        sides = ((x < vertex, -np.sign(square)), (x >= vertex, np.sign(square)))
        return all(
            rows.mean() >= TURNED_SHARE and way * rank_correlation(x[rows], y[rows]) * np.sqrt(rows.sum()) >= TURNED_Z
            for rows, way in sides
        )

    def directions(self, chosen: Mask) -> Floats:
        """What the chosen columns have that the model lacks, each of length 1."""
        if not chosen.any():
            return np.empty((0, 0))
        rest = np.hstack([added[chosen] - self.overlap[chosen] @ basis for _, added, basis in self._blocks()])
        return np.asarray(rest / np.sqrt(self.novel[chosen])[:, None])
