"""A predictor that drifts over time as the target does, while their changes from step to step are unrelated."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kaiki import Translator

from ...numerics.arrays import Floats, correlation
from ...roles import Timeline
from ..fits import Fit
from ..responses import Numbers
from .check import Check

MIN_CORRELATION = 0.5
MIN_PERSISTENCE = 0.5
# Changes count as related from this many standard errors.
RELATED = 2.5


@dataclass(frozen=True, kw_only=True)
class SharedTrend(Check):
    """Compares the correlation of levels with that of changes (Granger and Newbold 1974)."""

    code = "shared_trend"
    response = Numbers

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        frame, timeline = fit.frame, fit.frame.timeline
        if timeline is None or not timeline.can_forecast or frame.clusters:
            return None
        numbers = [each for each in frame.variables.values() if each.can_bend and each.column not in timeline.columns]
        if not numbers:
            return None
        shared = [variable.name for variable in numbers if _only_share_a_trend(variable.values, fit.data.y, timeline)]
        return cls(found=bool(shared), columns=shared)

    def evidence(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "evidence", count=len(self.columns))

    def remedy(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "remedy", option=t.option("exclude", self.columns))

    def urgency(self, fit: Fit) -> int:
        return 7


def _only_share_a_trend(x: Floats, y: Floats, timeline: Timeline) -> bool:
    level = correlation(x, y)
    if abs(level) < MIN_CORRELATION or min(timeline.autocorrelation(each, 1)[0] for each in (x, y)) < MIN_PERSISTENCE:
        return False
    # Series that keep close to each other are linked, even if one follows the other a step late (cointegration).
    if timeline.autocorrelation(y - level * y.std() / x.std() * x, 1)[0] < MIN_PERSISTENCE:
        return False
    changes = [np.subtract(*timeline.lagged(values, 1)[:2]) for values in (x, y)]
    return bool(np.sign(level) * correlation(*changes) * np.sqrt(len(changes[0])) < RELATED)
