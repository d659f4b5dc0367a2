"""A predictor that drifts over time as the target does, while nothing else bears their link out."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ...numerics.arrays import Floats, correlation
from ...roles import Timeline
from ..fits import Fit
from ..responses import Numbers
from .changes import changes_p_value
from .check import Check

MIN_CORRELATION = 0.5
MIN_PERSISTENCE = 0.5
RELATED = 0.05
# A steady gap closes this many times as fast as the target returns to its trend, and by so many standard errors.
STEADIER, STEADY_ERRORS = 5, 4.5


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
    if abs(correlation(x, y)) < MIN_CORRELATION:
        return False
    if min(timeline.autocorrelation(each, 1)[0] for each in (x, y)) < MIN_PERSISTENCE or _keep_close(x, y, timeline):
        return False
    return all(changes_p_value(sign * x, y, timeline) >= RELATED for sign in (1, -1))


def _keep_close(x: Floats, y: Floats, timeline: Timeline) -> bool:
    """Series whose gap is steady are linked (Engle and Granger 1987)."""
    if timeline.autocorrelation(_less(y, x), 1)[0] < MIN_PERSISTENCE:
        return True
    # Two straight trends keep a steady gap too.
    x, y = _less(x, timeline.clock), _less(y, timeline.clock)
    (gap, pairs), (own, _) = (timeline.autocorrelation(each, 1) for each in (_less(y, x), y))
    return 1 - gap > STEADIER * (1 - own) and pairs * (1 - gap) > STEADY_ERRORS**2 * (1 + gap)


def _less(y: Floats, x: Floats) -> Floats:
    """What is left of `y` after its regression on `x`."""
    return y - correlation(x, y) * float(y.std() / (x.std() or 1)) * x
