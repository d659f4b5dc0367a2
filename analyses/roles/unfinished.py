"""A last period that had only begun when the table was exported."""

from __future__ import annotations

import numpy as np
import pandas as pd

from kaiki import Column

from ..numerics.arrays import Floats, Mask
from .timeline import MIN_TIMES, Timeline

# Values in these units are no sums over a period, so a part of one does not lower them.
NOT_SUMMED = ("%", "％", "℃", "°C", "°F", "℉", "度")
RECENT = 3
# The last value is under this share of what was expected, and under the second share of the worst earlier one.
MAX_SHARE, MAX_SHARE_OF_WORST = 0.7, 0.85
EVIDENCE = 4


def unfinished_rows(timeline: Timeline, values: Floats, target: Column) -> Mask | None:
    """The rows of the last period, if it falls much further short than any period before it did."""
    if not (timeline.is_regular and timeline.times > MIN_TIMES) or target.unit in NOT_SUMMED or values.min() < 0:
        return None
    # A panel whose large units have left has a low mean, though none of the others fell.
    stayed = np.isin(timeline.series, timeline.series[timeline.ticks == timeline.ticks.max()])
    means = pd.Series(values[stayed]).groupby(timeline.ticks[stayed]).mean()
    # An earlier 0 was a closure, so another may be one too.
    if not timeline.has_one_row_each or (means.iloc[-1] == 0 and (means.iloc[:-1] == 0).any()):
        return None
    means.iloc[-1] = max(means.iloc[-1], 1e-9 * means.max())
    known = pd.Series(np.log(means[means > 0]))
    surprises = [known - known.shift().rolling(RECENT).median()]
    if timeline.period:
        surprises.append(surprises[0] - surprises[0].set_axis(known.index + timeline.period).reindex(known.index))
    usable = [each.dropna() for each in surprises if each.count() > MIN_TIMES - RECENT and pd.notna(each.iloc[-1])]
    if not usable:
        return None
    steadiest = min(usable, key=lambda each: each.iloc[:-1].std()).to_numpy()
    earlier, last = steadiest[:-1], steadiest[-1]
    limit = min(
        np.log(MAX_SHARE), earlier.min() + np.log(MAX_SHARE_OF_WORST), earlier.mean() - EVIDENCE * earlier.std()
    )
    return np.asarray(timeline.ticks == timeline.ticks.max()) if last < limit else None
