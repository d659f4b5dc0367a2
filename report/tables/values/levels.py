"""A column of words to a category or to private text."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core.data import Privacy
from ...core.errors import fold
from ..arrays import (
    Cells,
    Floats,
    Integers,
    Mask,
    among,
    distinct,
    level_text,
    matches,
    normalized,
    replace_where,
    sample,
    text_array,
    to_text,
    trim,
)
from ..cells.missing import missing_levels
from ..hints import ColumnHints
from ..notes import column_note, line_details
from ..privacy import may_name_people, repeat_often, text_privacy
from ..totals import ANY_TOTAL_PATTERN, country_groups
from ..typed import TypedColumn
from .order import natural_order, sorted_levels

USUAL_LEVELS = 60
# A category may have this many levels if they repeat often, as stations do. Many more would be too many for a model.
MOST_LEVELS = 300
# Spellings that differ in case or width may still merge into few enough levels.
SPELLINGS_PER_LEVEL = 5
# In AA, Aa and aa, case is all the difference.
GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE | re.ASCII)


def type_words(cells: Cells, hints: ColumnHints, lines: Integers, file_gaps: set[str]) -> TypedColumn:
    """`file_gaps` holds "na" and "none" where the rest of the file shows that they mean a missing value."""
    raw, positions = distinct(to_text(cells))
    values, merged = distinct(normalized(trim(raw), "NFC"))
    positions = merged[positions]
    counts = np.bincount(positions, minlength=len(values))
    most = usual_limit(values, counts) if hints.max_levels is None else hints.max_levels
    too_many = hints.type != "category" and len(values) > most * SPELLINGS_PER_LEVEL
    # Of a column with very many values, only the short ones can be words for "missing".
    candidates = values.filter(matches(values, r"^(?:#[^ ]*|\D{0,4})$")) if too_many else values
    found = missing_levels(candidates.to_pylist(), file_gaps) - hints.not_missing
    absent = among(values, {"", *found, *hints.missing})
    present = values.filter(~absent)

    name, notes = hints.name, []
    if not len(present) and hints.type != "category":
        return TypedColumn("text", as_text(values, absent, positions), "free_text", notes=[column_note("empty", name)])
    totals = matches(values, ANY_TOTAL_PATTERN)
    groups = country_groups(name, values)
    totals |= groups
    aggregates = groups[positions] if groups.any() else None
    if totals.any() and (~totals & ~absent).any():
        notes.append(column_note("inner_totals", name, **line_details(lines[totals[positions]])))
    spellings = (sample(present) if too_many else present).to_pylist()
    level_of = {} if too_many else merge_spellings(spellings, counts[~absent], hints.merge_levels)
    levels = sorted_levels(set(level_of.values()))
    too_many = too_many or len(levels) > most
    private: Privacy | None = None
    if hints.type != "category":
        uses: Counter[str] = Counter()
        for spelling, count in zip(spellings, counts[~absent], strict=False):
            uses[level_of.get(spelling, spelling)] += int(count)
        private = text_privacy(name, uses, int(counts[~absent].sum()), too_many)
    if private or hints.type == "text":
        return TypedColumn(
            "text", as_text(values, absent, positions), private or "free_text", notes=notes, aggregates=aggregates
        )
    if hints.type is None and may_name_people(
        name, has_many_levels=hints.max_levels is None and len(levels) > USUAL_LEVELS
    ):
        notes.append(column_note("repeated_labels", name))

    if words := sorted(set(values.filter(absent).to_pylist()) - {""}):
        notes.append(column_note("missing_words", name, words=words))
    if words := [level for level in levels if level in ("NA", "None")]:
        notes.append(column_note("real_levels", name, words=words))
    if len(levels) < len(spellings):
        notes.append(column_note("merged_levels", name))
    stated = stated_order(levels, cells)
    natural = None if stated else natural_order(levels)
    in_order = stated or natural or levels
    code_of = {level: code for code, level in enumerate(in_order)}
    codes = np.full(len(values), -1, np.int32)
    codes[~absent] = [code_of[level_of[spelling]] for spelling in spellings]
    return TypedColumn(
        "category",
        categorical(codes[positions], in_order),
        notes=notes,
        ordered=bool(stated or natural),
        plain_order=tuple(levels) if natural else (),
        aggregates=aggregates,
    )


def usual_limit(values: Cells, counts: Integers) -> int:
    """How many levels these distinct values may have. Hundreds of codes or of mistyped numbers are no category."""
    if not USUAL_LEVELS < len(values) <= MOST_LEVELS * SPELLINGS_PER_LEVEL:
        return USUAL_LEVELS
    are_words = matches(values, r"^\PL*\d\D{0,3}$").mean() < 0.5
    return MOST_LEVELS if are_words and repeat_often(counts[~among(values, [""])]) else USUAL_LEVELS


def merge_spellings(spellings: list[str], counts: Integers, merge: bool) -> dict[str, str]:
    """Each spelling's level: the commonest of those that differ from it only in case, width or a final full stop."""
    if not merge:
        return {spelling: spelling for spelling in spellings}
    if {fold(spelling) for spelling in spellings} <= {"true", "false"}:
        return {spelling: fold(spelling) for spelling in spellings}
    groups = defaultdict(list)
    for spelling, count in zip(spellings, counts, strict=True):
        is_odd_width = re.search("[\uff01-\uff9f]", spelling) is not None
        groups[level_key(spelling)].append((-count, is_odd_width, spelling))
    return {spelling: min(group)[2] for group in groups.values() for _, _, spelling in group}


def level_key(spelling: str) -> str:
    """What the spellings of one level share."""
    return spelling if GENOTYPE.fullmatch(spelling) else re.sub(r"(?<=\w)[.。]$", "", fold(spelling))


def stated_order(levels: list[str], cells: Cells) -> list[str] | None:
    """An ordered Categorical, such as pandas.cut gives, knows that (5, 10] comes before (10, 20]."""
    if not (pa.types.is_dictionary(cells.type) and cells.type.ordered):
        return None
    ranks = {fold(level): rank for rank, level in enumerate(cells.dictionary.to_pylist())}
    return sorted(levels, key=lambda level: ranks.get(fold(level), len(ranks)))


def categorical(codes: Integers, levels: list[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"))


def levels_from_numbers(values: Floats) -> pd.Categorical:
    codes, numbers = pd.factorize(values + 0.0, sort=True)  # Adding 0 turns -0 into 0.
    return categorical(codes, [level_text(float(number)) for number in numbers])


def as_text(values: Cells, absent: Mask, positions: Integers) -> object:
    return text_array(replace_where(values, absent, None).cast(pa.large_string()).take(positions))
