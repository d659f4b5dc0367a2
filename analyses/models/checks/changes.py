"""Whether two series rise and fall together from step to step, which a shared trend alone does not make them do."""

import numpy as np
from scipy.special import stdtr

from ...numerics.arrays import Floats, correlation, ranks
from ...roles import Timeline

# One series may lead the other by this many steps, and by one for each so many times at most.
MAX_LEAD, TIMES_PER_LEAD = 6, 10
# The share of the chance of a false alarm that all the leads have between them.
LEADS_SHARE = 0.2


def changes_p_value(x: Floats, y: Floats, timeline: Timeline, variances: Floats | None = None) -> float:
    """Test that the changes of `y` go with those of `x`, at the same step or a nearby one (Granger and Newbold 1974).

    A change counts by the `variances` of its two ends.
    """
    steps = [np.subtract(*timeline.lagged(each, 1)[:2]) for each in (x, y)]
    if variances is not None:
        earlier, later, _ = timeline.lagged(variances, 1)
        steps = [each * np.sqrt(earlier * later / (earlier + later)) for each in steps]
    same = _p_value(steps[0], steps[1])
    most = min(MAX_LEAD, timeline.times // TIMES_PER_LEAD, len(steps[0]) // TIMES_PER_LEAD)
    if not most:
        return same
    # Among so many leads, two spikes would meet by chance, and so would two slow swings (Bartlett 1935).
    first, second = map(ranks, steps)
    carried = min(abs(correlation(first[1:], first[:-1]) * correlation(second[1:], second[:-1])), 0.99)
    nearby = min(
        _p_value(one[lead:], other[:-lead], (1 - carried) / (1 + carried))
        for lead in range(1, most + 1)
        for one, other in ((first, second), (second, first))
    )
    return min(same / (1 - LEADS_SHARE), nearby * 2 * most / LEADS_SHARE, 1.0)


def _p_value(x: Floats, y: Floats, independent_share: float = 1.0) -> float:
    if (spare := len(x) * independent_share - 2) < 1:
        return 1.0
    closeness = correlation(x, y)
    return min(float(2 * stdtr(spare, -closeness * np.sqrt(spare / max(1 - closeness**2, 1e-12)))), 1.0)
