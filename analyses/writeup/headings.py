"""A column's heading inside a sentence: spelled out where it is clipped, and quoted where it is no noun."""

import re
from functools import cache

from . import lexicon
from .lexicon.plurals import PREPOSITION, is_plural

QUOTES = {"ja": "「」", "en": "“”"}
SHORT = 2
NUMBER_OF = re.compile(r"(?i)^(?:number of|(?:no\.?|num\.?|#) of|no\.|num\.?|#) (?=[a-z])")
PERCENT_OF = re.compile(r"(?i)^(?:%|pct\.?|percent) (?=[a-z])")


def quoted(label: str, language: str) -> str:
    return label if is_quoted(label) else label.join(QUOTES[language])


def is_quoted(label: str) -> bool:
    return label[:1] + label[-1:] in QUOTES.values()


def is_sentence(label: str) -> bool:
    """A question or a statement, which people answer."""
    return lexicon.says("sentence", label)


def is_noun(label: str, has_unit: bool) -> bool:
    """Quotation marks suit any heading, so a long one has to look like a noun to go without."""
    head = PREPOSITION.split(label)[0]
    is_familiar = lexicon.says("noun_ending", head) or lexicon.is_quantity(head)
    return not lexicon.says("fragment", label) and (has_unit or is_familiar or len(head.split()) <= SHORT)


@cache
def spelled_out(label: str) -> str:
    """In English. "No. of owners" is just "owners", of which a car has more or fewer."""
    for short, full in lexicon.WORDS["abbreviations"]:
        label = re.sub(rf"(?i)(?<![\w.])(?:{short})(?![\w.])", full, label)
    things = NUMBER_OF.sub("", label)
    return things if is_plural(things) else NUMBER_OF.sub("the number of ", label)


def as_share(label: str) -> str:
    """For a column in percent. "Vacant homes" and "aged 65+" are shares, and "humidity" is none."""
    part = PERCENT_OF.sub("", label)
    if lexicon.says("no_share", part):
        return label
    if lexicon.says("habit", part):
        return f"the share who {part}"
    if part.startswith("of ") or lexicon.says("described", part):
        return f"the share {part}"
    return f"the share of {part}" if is_plural(part) or part != label else label
