"""Errors with a longer tail than the normal distribution's, by Jarque and Bera's test."""

from dataclasses import dataclass
from typing import Self

from scipy.special import chdtrc

from kaiki import Translator

from ..fits import Fit
from .check import ALPHA, MIN_DEGREES_OF_FREEDOM, Check, loggable

SKEWNESS, EXCESS_KURTOSIS = 1.0, 2.0


@dataclass(frozen=True, kw_only=True)
class NonNormal(Check):
    """Tests the residuals' skewness and kurtosis (Jarque and Bera 1987)."""

    code = "non_normal"
    skewness: float
    kurtosis: float
    p_value: float

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        fit = fit.by_case
        applies = fit.has_residuals and fit.family.is_least_squares
        if not applies or fit.residual_degrees_of_freedom < MIN_DEGREES_OF_FREEDOM:
            return None
        standard = (fit.studentized - fit.studentized.mean()) / (fit.studentized.std() or 1.0)
        squares = standard * standard
        skewness, kurtosis = float(squares @ standard / len(standard)), float(squares @ squares / len(standard) - 3)
        p_value = float(chdtrc(2, len(standard) / 6 * (skewness**2 + kurtosis**2 / 4)))
        # The test's p-value is too small in small samples, hence the stricter level.
        found = p_value < ALPHA / 10 and (abs(skewness) >= SKEWNESS or kurtosis >= EXCESS_KURTOSIS)
        return cls(found=found, skewness=skewness, kurtosis=kurtosis, p_value=p_value)

    def remedy(self, t: Translator, fit: Fit) -> str:
        target = fit.response.name
        if self.skewness >= SKEWNESS and target in loggable(fit) and not fit.is_searched:
            return self.say(t, "remedy_log", option=t.option("log", [target]))
        return self.say(t, "remedy", option=t.option("skip_rows", ["N"]))
