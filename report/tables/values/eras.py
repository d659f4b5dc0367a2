"""Year columns that name each era once, as government tables do: 平成29年, 30, 令和元年, 2."""

import re

import numpy as np
import pyarrow.compute as pc

from ..arrays import Cells, matches, normalized, replace_where, trim
from ..cells.date_forms import FULL_ERAS
from ..cells.units import narrow

ERA = "|".join(FULL_ERAS)
WITH_ERA = rf"^({ERA}) *(?:\d\d?|元) *(?:年度?)?$"
WITHOUT_ERA = r"^(\d\d?) *(?:年度?)?$"


def omits_eras(words: list[str]) -> bool:
    """Whether these cells, from the top of a column, start with an era's year and go on with bare years."""
    return (
        bool(words)
        and re.match(WITH_ERA, narrow(words[0])) is not None
        and any(re.match(WITHOUT_ERA, narrow(word)) for word in words)
    )


def carry_eras(cells: Cells) -> Cells:
    """Gives each bare year the era that was last named above it."""
    text = normalized(trim(cells), "NFKC")
    named = matches(text, WITH_ERA)
    eras = pc.fill_null_forward(replace_where(pc.utf8_slice_codeunits(text, 0, 2), ~named, None))
    years = pc.replace_substring_regex(text, r"^\D*?(\d\d?|元).*", r"\1年")
    full = pc.binary_join_element_wise(eras, years, "")
    return pc.coalesce(pc.if_else(np.logical_or(named, matches(text, WITHOUT_ERA)), full, text), text)
