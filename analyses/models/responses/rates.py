"""A target that is a count for each unit of an exposure, or a share of trials."""

from dataclasses import dataclass

import numpy as np

from .numbers import Numbers


@dataclass(frozen=True, eq=False)
class Rates(Numbers):
    """Holds each row's count divided by the frame's exposure."""

    @property
    def possible_range(self) -> tuple[float, float]:
        return 0.0, np.inf


@dataclass(frozen=True, eq=False)
class Shares(Numbers):
    """Holds each row's successes divided by its trials, which are the frame's exposure."""

    is_share = True

    @property
    def possible_range(self) -> tuple[float, float]:
        return 0.0, 1.0
