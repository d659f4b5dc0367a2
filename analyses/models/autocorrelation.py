"""The check for residuals that carry over from one date to the next."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from kaiki import Data

from .arrays import Floats, Mask
from .findings import ALPHA, Check

MIN_CORRELATION = 0.2
MIN_DATES = 10
MIN_DATED_SHARE = 0.9
FIRST_YEAR, LAST_YEAR = 1800, 2200


def _yearly_columns(data: Data) -> list[str]:
    """Numbers such as 1990, 1991 and so on, with one row for each, are dates too."""
    if len(data.frame) > LAST_YEAR - FIRST_YEAR:
        return []
    years = {name: np.sort(data.frame[name].dropna().to_numpy()) for name in data.names("number")}
    return [name for name, y in years.items() if len(y) and FIRST_YEAR <= y[0] <= LAST_YEAR and (np.diff(y) == 1).all()]


def check_autocorrelation(data: Data, used: Mask, residuals: Floats) -> tuple[Check, Floats] | None:
    """The check on the date column that shows most, and the mean residual on each of its dates in order."""
    tests = []
    for name in sorted([*data.names("date"), *_yearly_columns(data)]):
        positions, dates = pd.factorize(data.frame[name][used], sort=True)
        dated = positions >= 0
        if len(dates) < MIN_DATES or dated.mean() < MIN_DATED_SHARE:
            continue
        centred = residuals[dated] - residuals[dated].mean()
        sums, counts = np.bincount(positions[dated], centred), np.bincount(positions[dated])
        # Every row is paired with every row of the next date, so the order within a date does not matter.
        pairs = float(counts[1:] @ counts[:-1])
        correlation = float(np.clip(sums[1:] @ sums[:-1] / pairs / (centred.var(ddof=1) or 1.0), -1, 1))
        tests.append((float(2 * ndtr(-abs(correlation) * np.sqrt(pairs))), correlation, name, sums / counts))
    if not tests:
        return None
    p_value, correlation, name, means = min(tests, key=lambda test: (abs(test[1]) < MIN_CORRELATION, test[0]))
    p_value = min(1.0, p_value * len(tests))
    found = p_value < 2 * ALPHA and abs(correlation) >= MIN_CORRELATION
    return Check("autocorrelation", [name], {"correlation": correlation, "p_value": p_value}, found=found), means
