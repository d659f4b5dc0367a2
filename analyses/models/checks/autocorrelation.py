"""Errors that carry over from one time to the next, or from one season to the same season a cycle later."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr

from kaiki import Translator

from ...roles import Timeline
from ..fits import Fit
from .check import ALPHA, Check

MIN_CORRELATION = 0.2
MIN_TIMES = 10


@dataclass(frozen=True, kw_only=True)
class Autocorrelation(Check):
    """Tests the residuals' correlation at a lag (Box and Pierce 1970)."""

    code = "autocorrelation"
    correlation: float
    p_value: float
    lag: int

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        """The test that shows most, of each time column at a lag of one step and of one cycle."""
        tests = [(timeline, lag) for timeline in timelines(fit) for lag in (1, timeline.period) if lag]
        results = []
        for timeline, lag in tests:
            correlation, pairs = timeline.autocorrelation(fit.residuals[0], lag)
            p_value = min(1.0, float(2 * ndtr(-abs(correlation) * np.sqrt(pairs))) * len(tests))
            found = p_value < 2 * ALPHA and abs(correlation) >= MIN_CORRELATION
            columns = list(timeline.columns)
            results.append(cls(found=found, columns=columns, correlation=correlation, p_value=p_value, lag=lag))
        return min(results, key=lambda check: (not check.found, -abs(check.correlation)), default=None)

    def evidence(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "evidence" if self.lag == 1 else "evidence_seasonal")

    def explanation(self, t: Translator, fit: Fit) -> str:
        pattern = "seasonal" if self.lag > 1 else "positive" if self.correlation > 0 else "negative"
        return t.paragraph(self.say(t, pattern), self.say(t, "allowed" if fit.frame.timeline else "not_allowed"))

    def remedy(self, t: Translator, fit: Fit) -> str:
        if not fit.frame.timeline:
            return self.say(t, "remedy", option=t.option("time", self.columns))
        return "" if fit.is_searched else self.say(t, "remedy_model")

    def urgency(self, fit: Fit) -> int:
        return 0 if fit.frame.timeline else 5


def timelines(fit: Fit) -> list[Timeline]:
    """Those along which residuals are worth looking at. Intervals for groups allow for any pattern within them."""
    frame = fit.frame
    if not fit.has_residuals or frame.clusters:
        return []
    return [each for each in ([frame.timeline] if frame.timeline else frame.stamps) if each.times >= MIN_TIMES]
