"""A column whose odds ratio differs between the steps of a scale, or whose hazard ratio changes over time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import fdtrc

from kaiki import Translator

from ...numerics.arrays import Floats, weighted
from ...numerics.limits import LIMITS
from ..families.cumulative import Cumulative
from ..fits import Fit
from ..responses import Ordered
from ..responses.scale import Staged
from .check import ALPHA, Check

# Of the statistic in the information. It is about the squared drift of the log ratio, in standard deviations.
MIN_SHARE = 0.005
# With less information than this for a column's term, a few rows would decide the test.
MIN_SUPPORT = 5


@dataclass(frozen=True, kw_only=True)
class NotProportional(Check):
    """Tests whether each column's coefficients drift along the scale, by a robust score test.

    Peterson and Harrell (1990), Applied Statistics 39; Grambsch and Therneau (1994), Biometrika 81.
    """

    code = "not_proportional"
    response = Staged
    kind: str
    """Either "odds" or "hazards"."""
    p_value: float
    refitted: bool = False
    """Whether the model was fitted again, without the part of the scale that its outcome does not need."""

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        if not len(fit.cuts):
            return None
        scores, information, support = _drift_scores(fit)
        units, p_values, is_large = scores.shape[1], {}, {}
        for name, span in fit.matrix.main_spans.items():
            own = scores[span][support[span] >= MIN_SUPPORT]
            if 0 < 2 * len(own) < units:
                statistic = float(own.sum(axis=1) @ np.linalg.lstsq(own.T, np.ones(units), rcond=1e-6)[0])
                p_values[name] = float(fdtrc(len(own), units - 1, statistic / len(own)))
                is_large[name] = statistic - len(own) >= MIN_SHARE * information
        if not p_values:
            return None
        failed = [name for name in p_values if is_large[name] and p_values[name] * len(p_values) < 2 * ALPHA]
        return cls(
            found=bool(failed),
            columns=list(dict.fromkeys(fit.frame.variables[name].column for name in failed)),
            kind="odds" if isinstance(fit.response, Ordered) else "hazards",
            p_value=min(min(p_values.values()) * len(p_values), 1.0),
        )

    def say(self, t: Translator, key: str, **values: object) -> str:
        return super().say(t, key if key == "evidence" else f"{key}_{self.kind}", **values)

    def explanation(self, t: Translator, fit: Fit) -> str:
        return t.paragraph(self.say(t, "explanation"), self.say(t, "refitted" if self.refitted else "kept"))

    def remedy(self, t: Translator, fit: Fit) -> str:
        if self.kind == "hazards":
            return self.say(t, "remedy", option=t.option("horizon", "N"))
        return "" if self.refitted else self.say(t, "remedy", option=t.option("model", "ordinal"))

    def urgency(self, fit: Fit) -> int:
        return 0 if self.refitted and self.kind == "odds" else 4

    def warning(self, t: Translator, fit: Fit) -> str:
        return self.explanation(t, fit)


def _drift_scores(fit: Fit) -> tuple[Floats, float, Floats]:
    """The units' scores for each column's drift, less what the fit explains; the information; each column's rows."""
    family, sample = fit.family, fit.data.sample(LIMITS.averaged_rows)
    assert isinstance(family, Cumulative)
    block, weights = fit.matrix.encode(sample.frame.cases), sample.frame.prior_weights
    linear = fit.coefficients @ block
    drift, shared = (weighted(each, weights) for each in family.drift(sample.y, linear))
    scores = weighted(
        np.vstack([family.residuals(sample.y, linear) * block, family.cut_scores(sample.y, linear)]), weights
    )
    overlap = block @ np.vstack([shared[0] * block, shared[1:]]).T * (fit.frame.size / sample.frame.rows)
    rest = block * drift - overlap @ fit.whole_root @ fit.whole_root.T @ scores
    if groups := sample.frame.clusters:
        rest = np.array([np.bincount(groups.codes, each) for each in rest])
    curvatures = family.curvatures(sample.y, linear)
    squares = np.square(block) * curvatures
    support = np.square(squares.sum(axis=1)) / np.maximum(np.square(squares).sum(axis=1), 1e-300)
    return rest, float(curvatures.sum()), support
