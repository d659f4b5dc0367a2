"""The words with which a sentence says that the target, or a column, is more or less."""

import re

from kaiki import Translator

from ..models.frame.variables import Variable
from . import lexicon
from .changes import counts_things
from .voice import Voice

# Cars have prices, where "price is lower" would be stiff.
PRICE = re.compile(r"\b(?:price|rent)$")
MEASURE = re.compile("the (?:share|number|score|figure|answer) ")


def moving(voice: Voice, outcome: int, is_up: bool, *, brief: bool = False) -> dict[str, object]:
    """The subject, with the words for this direction and, in `less`, `least`, `returns` and `returned`, the other."""
    words, name = voice.subject(outcome, brief=brief), voice.target.name
    if voice.target.is_share or lexicon.says("rate", str(words["subject"])):
        there, back = (lexicon.way_of("high", each, voice.t) for each in (is_up, not is_up))
    else:
        there, back = (lexicon.way_for(name, each, voice.t) for each in (is_up, not is_up))
        if words["subject"] == voice.t.label(name):
            words["subject"] = _as_quantity(str(words["subject"]), name, voice.t)
            words["Subject"] = _as_quantity(str(words["Subject"]), name, voice.t)
    if voice.t.language == "en" and voice.kind.predicate(True) == "cost more" and PRICE.search(str(words["subject"])):
        words = {"subject": f"{words['subject']}s", "Subject": f"{words['Subject']}s", "n": 2}
    has_plural = words["n"] != 1
    return words | {
        "more": there.adjective,
        "most": there.superlative,
        "by_more": there.adverb,
        "goes": there.plain_verb if has_plural else there.verb,
        "went": there.past,
        "less": back.adjective,
        "least": back.superlative,
        "by_less": back.adverb,
        "returns": back.plain_verb if has_plural else back.verb,
        "returned": back.past,
    }


def briefly(voice: Voice, outcome: int, is_up: bool) -> dict[str, object]:
    """The same for a heading."""
    return moving(voice, outcome, is_up, brief=True)


def growing(voice: Voice, variable: Variable, is_up: bool = True) -> dict[str, object]:
    """The `column`, the adjective for its `larger` values, and the `measure`, which can follow that adjective."""
    label, t = voice.mention(variable), voice.t
    if variable.origin is not None:
        return {"column": label, "measure": label, "larger": lexicon.way_of("late", True, t).adjective}
    column = _as_quantity(label, variable.column, t) if label == t.label(variable.column) else label
    is_counted = t.language == "en" and counts_things(voice, variable) and not t.words(variable.column).more
    way = lexicon.way_for(variable.column, is_up, t)
    larger = t("more" if is_up else "fewer") if is_counted else "a " * bool(MEASURE.match(column)) + way.adjective
    return {"column": column, "measure": column.removeprefix("the "), "larger": larger}


def _as_quantity(label: str, column: str, t: Translator) -> str:
    """In Japanese, a quantity of no known kind is not large, but its value is."""
    is_known = lexicon.kind_of(column, t) or t.words(column).more or label.endswith("値")
    return label if is_known else t("value_of", label=label)
