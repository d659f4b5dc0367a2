"""The columns behind a name that the page uses for several: a question's options, or a category's dummies."""

import numpy as np

from kaiki import Data, InputError, fold

from .dummies import find_dummies
from .sample import Sample, sampled_rows


def columns_meant(data: Data, name: str) -> list[str]:
    """For an option that takes columns away."""
    try:
        column = data.column(name)
    except InputError:
        sample = Sample(data, sampled_rows(data, np.arange(len(data.frame))))
        found = find_dummies(sample, [*data.names("number"), *data.names("category")])
        if dummies := next((each for each in found if fold(each.name) == fold(name)), None):
            return list(dummies.columns)
        raise
    # The reader withholds a question with several ticks, and adds a column for each option.
    options = [each for each in data.columns if each.startswith(f"{column.name}: ")]
    return [column.name, *(options if column.private == "free_text" else [])]
