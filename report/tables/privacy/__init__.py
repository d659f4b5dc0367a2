"""Which columns hold values that must not be published, and whether the rows are people."""

from .numbers import number_privacy
from .people import date_privacy, rows_are_people
from .text import has_contact, text_privacy

__all__ = ["date_privacy", "has_contact", "number_privacy", "rows_are_people", "text_privacy"]
