"""Tells a table of people from a table of things."""

import re
from collections.abc import Iterable

from ...core.data import Column, Privacy
from ..cells.headings import heading_words

PERSONAL = ("name", "email", "phone", "address", "personal_number", "birth_date")


def date_privacy(name: str) -> Privacy | None:
    return "identifier" if re.search("birth|dob|生年月日|誕生日", heading_words(name)) else None


def rows_are_people(columns: Iterable[Column]) -> bool:
    """Whether the table has names, contact details, personal numbers or birth dates."""
    return any(column.private in PERSONAL for column in columns)
