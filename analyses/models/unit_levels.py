"""Each group's own level, for groups that the model treats as a sample and so gives no terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import Data

from ..numerics.arrays import Floats, Integers
from ..numerics.columns import level_codes
from .fits import Fit

LEAST_RATIO = 0.01


class UnitLevels(Struct, frozen=True, eq=False):
    """Best linear unbiased predictions: a group's mean error, shrunk as far as its rows leave it in doubt.

    Each array ends with the entry of a group that the table lacks.
    """

    column: str
    names: tuple[str, ...]
    shifts: Floats
    """On the scale of the linear predictor."""
    scatters: Floats
    """How widely a case falls around its group's level, as a share of how widely it does around the model."""

    @classmethod
    def of(cls, table: Data, fit: Fit) -> UnitLevels | None:
        """None unless the target is a number and the groups are a sample."""
        groups, frame = fit.frame.clusters, fit.frame
        if not groups or not fit.family.has_dispersion or frame.weights is not None or fit.response.is_share:
            return None
        codes, names = level_codes(table.frame[groups.column].iloc[frame.positions])
        named = codes >= 0
        codes, errors, counts = codes[named], fit.residuals[0][named], np.bincount(codes[named])
        if groups.column in frame.variables or len(codes) <= len(names):
            return None
        is_ratio = fit.family.link.name == "log"
        fitted = fit.data.y[named] - errors if is_ratio else np.ones(len(codes))
        if frame.exposure is not None:
            errors, fitted = errors * frame.exposure[named], fitted * frame.exposure[named]
        means = np.bincount(codes, errors) / np.bincount(codes, fitted)
        within = np.square(errors / fitted - means[codes]).sum() / (len(codes) - len(names))
        between = max(np.average(np.square(means) - within / counts, weights=counts), 0)
        trust = between / (between + within / counts + 1e-200)
        shifts = np.log(np.maximum(1 + trust * means, LEAST_RATIO)) if is_ratio else trust * means
        # Under a log link the scatter is in proportion to the level, so the shift takes care of the rest.
        left = within / np.mean(np.square(1 + means)) if is_ratio else within
        scatters = np.sqrt((left + between * (1 - trust)) / (within + between + 1e-200))
        return cls(groups.column, names, np.append(shifts, 0), np.append(scatters, 1))


def unit_codes(names: Sequence[str], values: pd.Series[Any] | None, count: int) -> Integers:
    """Each new row's place among the names, or -1 if its unit is not there or not given."""
    if values is None:
        return np.full(count, -1)
    codes, levels = level_codes(values)
    return np.asarray(np.append(pd.Index(names).get_indexer(pd.Index(levels)), -1)[codes])
