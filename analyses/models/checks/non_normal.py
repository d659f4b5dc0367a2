"""Errors with a longer tail than the normal distribution's, by Jarque and Bera's test."""

from dataclasses import dataclass
from typing import Self

from scipy.special import chdtrc

from kaiki import Translator

from ..fitted import Fitted
from .check import ALPHA, MIN_DEGREES_OF_FREEDOM, Check

SKEWNESS, EXCESS_KURTOSIS = 1.0, 2.0


@dataclass(frozen=True, kw_only=True)
class NonNormal(Check):
    code = "non_normal"
    skewness: float
    kurtosis: float
    p_value: float

    @classmethod
    def run(cls, fitted: Fitted) -> Self | None:
        fit = fitted.fit
        applies = fitted.has_residuals and fit.family.has_even_variance
        if not applies or fit.residual_degrees_of_freedom < MIN_DEGREES_OF_FREEDOM:
            return None
        scores = (fit.studentized - fit.studentized.mean()) / (fit.studentized.std() or 1.0)
        squares = scores * scores
        skewness, kurtosis = float(squares @ scores / len(scores)), float(squares @ squares / len(scores) - 3)
        p_value = float(chdtrc(2, len(scores) / 6 * (skewness**2 + kurtosis**2 / 4)))
        # The test's p-value is too small in small samples, hence the stricter level.
        found = p_value < ALPHA / 10 and (abs(skewness) >= SKEWNESS or kurtosis >= EXCESS_KURTOSIS)
        return cls(found=found, skewness=skewness, kurtosis=kurtosis, p_value=p_value)

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        target = fitted.frame.target.name
        if self.skewness >= SKEWNESS and target in fitted.loggable and not fitted.adapts:
            return self.say(t, "remedy_log", option=t.option("log", [target]))
        return self.say(t, "remedy", option=t.option("skip_rows", ["N"]))
