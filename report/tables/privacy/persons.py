"""Tells which rows are about the same person, so that a threshold can count people and not rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.data import Column
from ..cells.headings import heading_words
from . import headings
from .people import Field, kind_of_sign, names_subjects

ATTENDANT, NAME_PART = headings.about_people("attendants"), headings.about_people("name_parts")
# Of the people who seem to repeat, the share who may have two sexes or birth dates, through namesakes and slips.
MOST_MIXED = 0.25


def find_persons(fields: Sequence[Field]) -> pd.Series[int] | None:
    """A code for each row's person, or None when no column shows that anyone has two rows."""
    kinds = [kind_of_sign(*field) for field in fields]
    sexes = [values for (_, values), kind in zip(fields, kinds, strict=True) if kind == "sex"]
    births = [values for column, values in fields if column.private == "birth_date"]
    ranked: dict[int, list[pd.Series[int]]] = {}
    parts = pd.DataFrame({each.name: values for each, values in fields if NAME_PART.matches(heading_words(each.name))})
    for column, values in fields:
        if (rank := rank_as_person(column, values, is_payroll="pay" in kinds)) is None:
            continue
        if not values.count():
            continue
        codes = row_codes(parts if column.name in parts else values.to_frame())
        if not any(is_mixed(codes, trait) for trait in sexes[:1] + births[:1]):
            ranked.setdefault(rank, []).append(codes)
    if not ranked:
        return None
    # Namesakes have different numbers, so the column that tells the most people apart is the best.
    return if_repeated(max(ranked[min(ranked)], key=lambda codes: codes[codes >= 0].nunique()))


def rank_as_person(column: Column, values: pd.Series[Any], *, is_payroll: bool) -> int | None:
    """How surely the column tells whom a row is about, with 0 for the surest."""
    heading = heading_words(column.name)
    is_personal = column.private in ("name", "email", "phone", "personal_number")
    has_role = headings.ROLE.matches(heading) and column.private is not None
    if ATTENDANT.matches(heading):
        return 3 if is_payroll and (is_personal or has_role) else None
    if is_personal or has_role or headings.PLAIN_NAME.matches(heading) or headings.PERSON_NAME.matches(heading):
        return 0
    if names_subjects(column, values) or headings.PERSONAL_NUMBER.matches(heading):
        # Each response has a number of its own, although one person may send several.
        return 1 if heading.startswith(("response", "回答")) else 0
    return 2 if headings.PLAIN_ID.matches(heading) else None


def row_codes(table: pd.DataFrame) -> pd.Series[int]:
    """The same code for equal rows, and -1 for an empty one. Names are compared without case and spaces."""
    codes = np.zeros(len(table), dtype=np.int64)
    for _, values in table.items():
        if pd.api.types.is_string_dtype(values):
            values = values.str.replace("[\\s\u3000]", "", regex=True).str.lower()
        own, levels = pd.factorize(values, use_na_sentinel=False)
        codes = pd.factorize(codes * len(levels) + own)[0]
    return pd.Series(np.where(table.isna().all(axis=1), -1, codes), index=table.index, dtype=int)


def is_mixed(codes: pd.Series[int], trait: pd.Series[Any]) -> bool:
    return bool((trait[codes >= 0].groupby(codes).nunique() > 1).mean() > MOST_MIXED)


def if_repeated(codes: pd.Series[int]) -> pd.Series[int] | None:
    """The codes from 0 up, in which each -1 has become a person of its own."""
    own = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    numbered, persons = pd.factorize(own)
    return pd.Series(numbered, index=codes.index) if len(persons) < len(codes) else None


def carry_persons(
    persons: pd.Series[int], before: pd.DataFrame, after: pd.DataFrame, labels: pd.Index[Any]
) -> pd.Series[int] | None:
    """The persons of the rows that prepare.py made, and left with the index `labels`.

    Where the index no longer leads back, a row is known by the columns whose values it left alone.
    """
    kept = [name for name in after if name in before and after[name].dropna().isin(before[name]).all()]
    both = row_codes(pd.concat([before[kept].astype(object), after[kept].astype(object)], ignore_index=True)).to_numpy()
    old, new = both[: len(before)], both[len(before) :]
    rows = before.index.get_indexer(labels) if labels.nlevels == 1 else np.full(len(after), -1)
    if (rows < 0).any() or (old[rows] != new).any():
        first = pd.Series(np.arange(len(old)), index=old)
        rows = first[~first.index.duplicated() & (old >= 0)].reindex(new, fill_value=-1).to_numpy()
    return if_repeated(pd.Series(np.where(rows < 0, -1, persons.to_numpy()[rows]), index=after.index, dtype=int))
