"""Lets the analyses of one table share a design, since shuffling and factorizing a long table is slow."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from kaiki import Data

from ..design import Design
from .frame import Frame


def shared_design(data: Data, make: Callable[[Frame, int], Design], frame: Frame, seed: int) -> Design:
    """What `make` gives, unless it last gave that for an equal frame. Different options often select the same rows."""
    if make not in data.memory or not _are_equal((frame, seed), data.memory[make][0]):
        data.memory[make] = (frame, seed), make(frame, seed)
    design: Design = data.memory[make][1]
    return design


def _are_equal(first: Any, second: Any) -> bool:
    if type(first) is not type(second):
        return False
    if isinstance(first, np.ndarray):
        return first.dtype == second.dtype and np.array_equal(first, second)
    if is_dataclass(first):
        return all(_are_equal(getattr(first, each.name), getattr(second, each.name)) for each in fields(first))
    if isinstance(first, Mapping):
        return _are_equal(list(first.items()), list(second.items()))
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_are_equal, first, second))
    return bool(first == second)
