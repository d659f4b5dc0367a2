"""Recognizes birth dates, and tells a table of people from a table of things. In doubt, the rows are people."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd

from ...core.data import Column, Privacy
from ...core.errors import fold
from ..cells.headings import heading_words
from ..lexicon import load_lexicon
from . import headings
from .headings import about_people
from .places import are_places
from .things import PREMISES, names_things

Field: TypeAlias = "tuple[Column, pd.Series[Any]]"
"""A column with its values."""

PERSONAL = ("name", "email", "phone", "address", "personal_number", "birth_date")
STRONG_SIGNS = {kind: about_people(kind) for kind in ("sex", "pay", "health", "school", "background")}
WEAK_SIGNS = {kind: about_people(kind) for kind in ("age", "body", "career", "grade")}
SIGNS = STRONG_SIGNS | WEAK_SIGNS | {"name": headings.PLAIN_NAME, "id": headings.PLAIN_ID}
DECISIVE, ANIMAL, SUMMARY = about_people("decisive"), about_people("animals"), about_people("summaries")
POPULATION, OF_A_PERSON = about_people("population"), about_people("own_contacts")
ANIMAL_SEXES = frozenset(load_lexicon("people").words("animal_sexes"))
SEXES = frozenset(load_lexicon("people").words("sexes"))
MOST_SEXES = 6
ROWS_JUDGED = 2000
# A table of groups has a row for at least this share of the combinations of its labels.
FILLED_SHARE = 0.5


def date_privacy(name: str) -> Privacy | None:
    return "birth_date" if headings.BIRTH.matches(heading_words(name)) else None


def signs_of_people(fields: Sequence[Field]) -> list[str]:
    """The columns which show that the rows are people. There are none in a table of things, animals or groups."""
    personal = [column.name for column, _ in fields if column.private in PERSONAL]
    if personal and not rows_are_premises(fields):
        return personal
    # Each kind of sign counts once, by its most telling column.
    ranked = sorted(fields, key=lambda field: not DECISIVE.matches(heading_words(field[0].name)))
    signs = {kind: column.name for column, values in reversed(ranked) if (kind := kind_of_sign(column, values))}
    # Someone's pay or schooling outweighs a column about their dog.
    if any(map(describes_animals, fields)) and not signs.keys() & {"pay", "school", "background"}:
        return []
    if "subject" not in signs:
        is_decisive = "sex" in signs or any(DECISIVE.matches(heading_words(name)) for name in signs.values())
        is_borne_out = is_decisive or (len(signs) > 1 and signs.keys() & STRONG_SIGNS)
        are_areas = "sex" not in signs and any(POPULATION.matches(heading_words(each.name)) for each, _ in fields)
        if not is_borne_out or are_areas or rows_are_groups(fields):
            return []
    return [column.name for column, _ in fields if column.name in signs.values()]


def rows_are_premises(fields: Sequence[Field]) -> bool:
    """Whether the addresses and contacts are those of shops, shelters or the like, with no trace of anyone else."""
    premises = [column for column, values in fields if names_things(column, values, PREMISES)]
    return bool(premises) and not any(may_be_personal(*field) for field in fields if field[0] not in premises)


def may_be_personal(column: Column, values: "pd.Series[Any]") -> bool:
    heading = heading_words(column.name)
    if column.private in ("address", "phone", "email"):
        return OF_A_PERSON.matches(heading)
    has_role = column.private is not None and (headings.ROLE.matches(heading) or headings.NAME.matches(heading))
    return column.private in PERSONAL or has_role or kind_of_sign(column, values) not in (None, "id")


def kind_of_sign(column: Column, values: "pd.Series[Any]") -> str | None:
    heading = heading_words(column.name)
    if names_subjects(column, values):
        return "subject"
    if len(levels := levels_of(values)) > 1 and len(levels & SEXES) > max(1, len(levels) - 3):
        return "sex"
    if SUMMARY.matches(heading) or "%" in column.name:
        return None
    kind = next((kind for kind, pattern in SIGNS.items() if pattern.matches(heading)), None)
    if kind is None and DECISIVE.matches(heading):
        return "trace"
    # Under "male", many different numbers are counts of men.
    return None if kind == "sex" and values[:ROWS_JUDGED].nunique() > MOST_SEXES else kind


def names_subjects(column: Column, values: "pd.Series[Any]") -> bool:
    """Whether the column numbers a study's subjects, and is no list of school subjects."""
    heading = heading_words(column.name)
    if not (headings.SUBJECT.matches(heading) or headings.ROLE.matches(heading)) or heading == "response code":
        return False
    some = values[:ROWS_JUDGED].dropna().drop_duplicates().astype(str)
    if column.type == "number" and not headings.SUBJECT.matches(heading):
        return False
    is_code = some.str.fullmatch(r"\D{0,8}\d+(?:\.0)?|[A-Z]{1,2}" if column.private is None else r"\S*\d\S*")
    return len(some) > 2 and bool(is_code.mean() > 0.5 or (column.private and " " in heading))


def levels_of(values: "pd.Series[Any]") -> set[str]:
    return set(map(fold, values.cat.categories)) if isinstance(values.dtype, pd.CategoricalDtype) else set()


def describes_animals(field: Field) -> bool:
    column, values = field
    return ANIMAL.matches(heading_words(column.name)) or len(levels_of(values) & ANIMAL_SEXES) > 1


def rows_are_groups(fields: Sequence[Field]) -> bool:
    """Whether each row is one cell of a summary: a place, a period or a combination of levels that no other row has."""
    has_counts = any(
        column.type == "number" and not column.private and headings.COUNT.matches(heading_words(column.name))
        for column, _ in fields
    )
    labels = [(column, values) for column, values in fields if labels_groups(column, values, has_counts)]
    labels.sort(key=lambda field: -field[1].nunique())
    groups = pd.Series(0, index=fields[0][1].index)
    found = combinations = 1
    for column, values in labels:
        codes, levels = pd.factorize(values, use_na_sentinel=False)
        groups = pd.Series(pd.factorize(groups * len(levels) + codes)[0])
        if groups.max() + 1 > found:
            found, combinations = groups.max() + 1, combinations * len(levels)
        elif len(levels) > 1 and kind_of_sign(column, values) == "sex":
            return False  # A place or a day has no sex.
    return bool(found == len(groups) and (has_counts or found >= FILLED_SHARE * combinations))


def labels_groups(column: Column, values: "pd.Series[Any]", has_counts: bool) -> bool:
    heading = heading_words(column.name)
    if column.type == "text":
        some = [fold(value) for value in values[:100].dropna()]
        return bool(some) and (headings.PLACE.matches(heading) or are_places(some))
    if column.type == "date":
        return headings.PERIOD.matches(heading) and bool((values.dropna().dt.normalize() == values.dropna()).all())
    if column.type == "number":
        is_level = kind_of_sign(column, values) in (("sex", "age") if has_counts else ("sex",))
        return is_level or (headings.PERIOD.matches(heading) and heading != "time")
    return True
