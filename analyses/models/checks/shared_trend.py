"""A predictor that drifts over time as the target does, while their changes from step to step are unrelated."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kaiki import Translator

from ...numerics.arrays import Floats, correlation
from ...roles import Timeline
from ..fitted import Fitted
from .check import Check

MIN_CORRELATION = 0.5
MIN_PERSISTENCE = 0.5
# Changes count as related from this many standard errors.
RELATED = 2.5


@dataclass(frozen=True, kw_only=True)
class SharedTrend(Check):
    code = "shared_trend"

    @classmethod
    def run(cls, fitted: Fitted) -> Self | None:
        frame, timeline = fitted.frame, fitted.frame.timeline
        if timeline is None or not timeline.can_forecast or frame.clusters or frame.target.classes:
            return None
        numbers = [each for each in frame.variables.values() if each.can_bend and each.column not in timeline.columns]
        if not numbers:
            return None
        shared = [variable.name for variable in numbers if _only_share_a_trend(variable.values, frame.y, timeline)]
        return cls(found=bool(shared), columns=shared)

    def evidence(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "evidence", count=len(self.columns))

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "remedy", option=t.option("exclude", self.columns))

    def urgency(self, fitted: Fitted) -> int:
        return 7


def _only_share_a_trend(x: Floats, y: Floats, timeline: Timeline) -> bool:
    level = correlation(x, y)
    if abs(level) < MIN_CORRELATION or min(timeline.autocorrelation(each, 1)[0] for each in (x, y)) < MIN_PERSISTENCE:
        return False
    changes = [np.subtract(*timeline.lagged(values, 1)[:2]) for values in (x, y)]
    return bool(np.sign(level) * correlation(*changes) * np.sqrt(len(changes[0])) < RELATED)
