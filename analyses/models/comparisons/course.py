"""The time along which the arms of an experiment may grow apart."""

import numpy as np
import pandas as pd

from ...numerics.arrays import Floats
from ...roles import Groups, headings
from ..dataset import Dataset
from ..frame.frame import Frame
from ..frame.variables import Variable

HEAD_START = 0.5


def course_of(frame: Frame, compared: str | None) -> tuple[tuple[str, str], ...]:
    """The treatment with the time of each measurement, where every unit stays in one arm and is measured repeatedly.

    Arms that start alike differ little on average, and no search sees their slopes beside the gaps between units.
    """
    units = frame.clusters
    if compared is None or units is None:
        return ()

    def varies_within_units(variable: Variable) -> bool:
        own = np.empty(units.count)
        own[units.codes] = variable.values
        return bool((own[units.codes] != variable.values).any())

    if varies_within_units(frame.variables[compared]):
        return ()
    times = (each for each in frame.variables.values() if _is_time(each) and varies_within_units(each))
    return tuple((compared, time.name) for time in times)[:1]


def began_apart(data: Dataset, treatment: str, time: str) -> bool:
    """Whether the arms surely differed at the first time, and by much of what they do overall."""
    times = data.frame.variables[time]
    if times.levels or not data.response.is_number:
        return False
    arms, is_first = Groups.of(pd.Series(data.frame.cases[treatment])), times.values == times.bounds[0]
    first, y = arms.take(is_first), data.y[is_first]

    def spread(groups: Groups, values: Floats) -> float:
        return float(np.ptp(np.bincount(groups.codes, values) / np.bincount(groups.codes)))

    return first.count == arms.count and first.are_alike(y) and spread(first, y) > HEAD_START * spread(arms, data.y)


def _is_time(variable: Variable) -> bool:
    is_named = variable.is_trend or headings.OCCASION.fullmatch(headings.words(variable.name))
    return bool(is_named) and len(variable.levels) <= 2 and not variable.private
