"""Recognizes birth dates, and tells a table of people from a table of things."""

from collections.abc import Iterable

from ...core.data import Column, Privacy
from ..cells.headings import heading_words
from . import headings

PERSONAL = ("name", "email", "phone", "address", "personal_number", "birth_date")


def date_privacy(name: str) -> Privacy | None:
    return "birth_date" if headings.BIRTH.matches(heading_words(name)) else None


def rows_are_people(columns: Iterable[Column]) -> bool:
    """Whether the table has names, contact details, personal numbers or birth dates."""
    return any(column.private in PERSONAL for column in columns)
