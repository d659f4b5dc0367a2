"""What is settled of the variables together: their references, and which of them are of no use."""

from __future__ import annotations

from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from kaiki import (
    InputError,
    TerminalMessages,
    singles_out,
    written_option,
)

from ...options import ModelOptions
from ...roles import Roles
from ..frame.frame import Frame
from ..frame.variables import Variable
from ..matrix.model_matrix import ModelMatrix
from ..terms import Number
from .columns import ChosenRows

message = TerminalMessages(__file__)

ROWS_PER_COLUMN = 3


def with_levels(options: ModelOptions, roles: Roles) -> ModelOptions:
    """Labels and treatments are categories, and a control is the reference."""
    experiment = roles.experiment
    control = {experiment.treatment: experiment.control} if experiment and experiment.control else {}
    categorical = (*options.categorical, *roles.categorical)
    return msgspec.structs.replace(options, categorical=categorical, reference=control | options.reference)


def with_references(variables: list[Variable], options: ModelOptions) -> list[Variable]:
    """With no intercept to stand for its reference level, one category needs a term for each level."""
    for variable in variables:
        if variable.name in options.reference and not variable.levels:
            option = written_option("categorical", [variable.name])
            raise InputError(message("reference_of_number", column=variable.name, option=option))
    categories = [variable.name for variable in variables if variable.levels and variable.part is None]
    if options.intercept or not categories:
        return variables
    chosen = next((name for name in categories if name not in options.reference), None)
    if chosen is None:
        option = written_option("intercept", False)
        raise InputError(message("reference_without_intercept", column=categories[0], option=option))
    return [replace(variable, reference=None) if variable.name == chosen else variable for variable in variables]


def is_about_few(variable: Variable, rows: ChosenRows) -> bool:
    """Whether under five people have a number of their own in these rows, as can be once others are dropped."""
    if variable.levels or variable.part or variable.private:
        return False
    values = variable.values if variable.gaps is None else np.where(variable.gaps, np.nan, variable.values)
    return singles_out(pd.Series(values), rows.persons, rows.weights)


def redundant_before_filling(frame: Frame) -> list[str]:
    """Numbers that others determine wherever all are known. Filled values would hide that by a hair."""
    if not (gaps := frame.gaps):
        return []
    categories = [each for each in frame.variables.values() if each.levels]
    if fixed := [name for name in gaps if any(_fixes(each, frame.variables[name]) for each in categories)]:
        return fixed
    complete = frame.take(np.flatnonzero(~np.logical_or.reduce(list(gaps.values()))))
    numbers = [each for each in complete.variables.values() if not each.levels and each.part is None]
    if complete.rows < ROWS_PER_COLUMN * len(numbers):
        return []
    names = [each.name for each in numbers if not each.is_constant]
    kept = ModelMatrix(complete, [Number(name) for name in names]).main_spans if names else {}
    return [name for name in names if name not in kept]


def _fixes(category: Variable, number: Variable) -> bool:
    """Whether the number has one value in each level, wherever it is known."""
    assert number.gaps is not None
    codes, values = category.values[~number.gaps], number.observed
    last = np.empty(len(category.levels))
    last[codes] = values
    return len(codes) >= ROWS_PER_COLUMN * len(last) and np.array_equal(last[codes], values)
