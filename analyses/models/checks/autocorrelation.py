"""Errors that carry over from one time to the next, or from one season to the same season a cycle later."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr

from kaiki import Translator

from ...roles import Timeline
from ..fitted import Fitted
from .check import ALPHA, Check

MIN_CORRELATION = 0.2
MIN_TIMES = 10


@dataclass(frozen=True, kw_only=True)
class Autocorrelation(Check):
    code = "autocorrelation"
    correlation: float
    p_value: float
    lag: int

    @classmethod
    def run(cls, fitted: Fitted) -> Self | None:
        """The test that shows most, of each time column at a lag of one step and of one cycle."""
        tests = [(timeline, lag) for timeline in timelines(fitted) for lag in (1, timeline.period) if lag]
        results = []
        for timeline, lag in tests:
            correlation, pairs = timeline.autocorrelation(fitted.fit.residuals[0], lag)
            p_value = min(1.0, float(2 * ndtr(-abs(correlation) * np.sqrt(pairs))) * len(tests))
            found = p_value < 2 * ALPHA and abs(correlation) >= MIN_CORRELATION
            columns = list(timeline.columns)
            results.append(cls(found=found, columns=columns, correlation=correlation, p_value=p_value, lag=lag))
        return min(results, key=lambda check: (not check.found, -abs(check.correlation)), default=None)

    def evidence(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "evidence" if self.lag == 1 else "evidence_seasonal")

    def explanation(self, t: Translator, fitted: Fitted) -> str:
        pattern = "seasonal" if self.lag > 1 else "positive" if self.correlation > 0 else "negative"
        return t.paragraph(self.say(t, pattern), self.say(t, "allowed" if fitted.frame.timeline else "not_allowed"))

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        if not fitted.frame.timeline:
            return self.say(t, "remedy", option=t.option("time", self.columns))
        return "" if fitted.adapts else self.say(t, "remedy_model")

    def urgency(self, fitted: Fitted) -> int:
        return 0 if fitted.frame.timeline else 5


def timelines(fitted: Fitted) -> list[Timeline]:
    """Those along which residuals are worth looking at. Intervals for groups allow for any pattern within them."""
    frame = fitted.frame
    if not fitted.has_residuals or frame.clusters:
        return []
    return [each for each in ([frame.timeline] if frame.timeline else frame.stamps) if each.times >= MIN_TIMES]
