"""A survey's weights, which say how much of the population each answer stands for."""

from collections.abc import Sequence

from kaiki import Data

from .headings import words
from .lexicon import any_of

SAMPLING_WEIGHT, WEIGHT = any_of("targets", "sampling_weights"), any_of("targets", "weights")
# Under a heading that may mean a mass, the weights must average 1 to within this.
MEAN_MARGIN = 0.01
# "Final weight" and "sample weight" head masses too, which seldom vary as much as this share of their mean.
MIN_VARIATION = 0.5
# No person weighs this many pounds, and grams come whole.
HEAVIEST = 1500


def find_sampling_weights(data: Data, target: str, names: Sequence[str]) -> str | None:
    """The only one of these columns that is headed as a survey's weight, and looks like one."""
    if "weight" in words(target):
        return None
    found = [name for name in names if _is_sampling_weight(data, name)]
    return found[0] if len(found) == 1 else None


def _is_sampling_weight(data: Data, name: str) -> bool:
    heading, values = words(name), data.frame[name]
    is_named = SAMPLING_WEIGHT.fullmatch(heading)
    if (
        not (is_named or WEIGHT.fullmatch(heading))
        or data.columns[name].unit
        or values.min() < 0
        or values.nunique() < 2
    ):
        return False
    if abs(values.mean() - 1) <= MEAN_MARGIN and (is_named or values.min() > 0):
        return True
    varies = bool(values.std() >= MIN_VARIATION * values.mean())
    if is_named:
        return varies or not heading.startswith(("final", "sample"))
    return varies and bool(data.people and values.max() > HEAVIEST and (values % 1).any())
