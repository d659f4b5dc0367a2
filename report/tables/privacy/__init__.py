"""Which columns hold values that must not be published, and whether the rows are people."""

from .numbers import number_privacy
from .people import Field, date_privacy, signs_of_people
from .persons import carry_persons, find_persons
from .text import has_contact, may_name_people, repeat_often, text_privacy

__all__ = [
    "Field",
    "carry_persons",
    "date_privacy",
    "find_persons",
    "has_contact",
    "may_name_people",
    "number_privacy",
    "repeat_often",
    "signs_of_people",
    "text_privacy",
]
