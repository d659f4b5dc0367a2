"""Which columns hold values that must not be published, and whether the rows are people."""

from .columns import has_contact, number_privacy, text_privacy
from .people import date_privacy, rows_are_people

__all__ = ["date_privacy", "has_contact", "number_privacy", "rows_are_people", "text_privacy"]
