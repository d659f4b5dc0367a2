"""A target whose unit differs from row to row, as pay does that is by the hour for some and by the year for others."""

import numpy as np
from msgspec import Struct

from kaiki import Data

from ..numerics.arrays import Mask
from .headings import words
from .lexicon import any_of

HEADING, BARE_HEADING, UNIT = (any_of("mixed_units", key) for key in ("headings", "bare_headings", "units"))
# Pay that has been converted to one unit still differs by how it is paid, but not by this factor.
MIN_FACTOR = 4
MIN_NAMED_SHARE = 0.9


class OtherUnits(Struct, frozen=True, eq=False):
    column: str
    """The one that names each row's unit."""
    usual: str
    rows: Mask
    """Those whose unit is far larger or smaller than the `usual` one."""


def find_other_units(data: Data, target: str) -> OtherUnits | None:
    if data.columns[target].type != "number" or data.columns[target].private:
        return None
    for name in (name for name in data.names("category") if _names_the_unit(data, name, target)):
        sizes = data.frame[target].abs().groupby(data.frame[name], observed=True).agg(["count", "median"])
        is_unit = np.array([UNIT.fullmatch(words(str(level))) is not None for level in sizes.index], dtype=bool)
        if not 0 < MIN_NAMED_SHARE * sizes["count"].sum() <= sizes["count"][is_unit].sum():
            continue
        usual, medians = int(np.argmax(sizes["count"].to_numpy() * is_unit)), sizes["median"].to_numpy()
        own = medians[usual]
        if len(others := sizes.index[(medians > MIN_FACTOR * own) | (MIN_FACTOR * medians < own)]):
            return OtherUnits(name, str(sizes.index[usual]), data.frame[name].isin(others).to_numpy())
    return None


def _names_the_unit(data: Data, name: str, target: str) -> bool:
    """Whether it is headed as "salary type" is beside "salary", or is a plain "unit" just after the target."""
    heading, names = words(name), list(data.columns)
    if BARE_HEADING.fullmatch(heading):
        return names.index(name) == names.index(target) + 1
    stem = HEADING.sub("", heading).strip()
    return stem not in ("", heading) and stem in words(target)
