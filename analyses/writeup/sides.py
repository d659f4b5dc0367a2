"""The cases that have some level, as a phrase: "on Saturday", 修復歴ありの車 or "when kind is “b”"."""

import re
from collections.abc import Sequence

from ..models.comparisons.comparison import Comparison
from ..models.frame.variables import Variable
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from . import lexicon
from .cases import noun, those
from .prose import is_question
from .voice import Voice

# Among levels that explain themselves, so does HR or UK.
INITIALS = re.compile("[A-Z]{2}")
OWN_PREPOSITION = re.compile("(?i)(?:in|on|by|at) ")
QUOTED, YES_FORMS = "level", ("had", "done", "habit", "occasion", "fate")


def naming(voice: Voice, variable: Variable) -> str:
    """How its levels are named. Only `QUOTED` ones need their column's name to be understood."""
    t, name = voice.t, voice.name(variable)
    if variable.part in ("weekday", "month", "hour"):
        return variable.part
    own = [level for level in variable.levels if level not in (MISSING_LEVEL, POOLED_LEVEL)]
    labels = [voice.level(variable, level) for level in own] or [voice.point(variable, x) for x in variable.bounds]
    if variable.part or is_question(name, t):
        return QUOTED
    if len(labels) == max(len(variable.levels), 2) == 2 and sorted(map(_answer, labels)) == ["no", "yes"]:
        return _yes_form(voice, name, labels)
    if cycle := next((each for each in ("weekday", "month") if lexicon.places_in(f"{each}s", own)), None):
        return cycle
    if len(own) == len(variable.levels) and all(lexicon.phrase("weather", label, t) for label in labels):
        return "weather"
    others = (each for each in voice.model.fit.frame.variables.values() if each.name != variable.name)
    is_shared = any(not set(own).isdisjoint(each.levels) for each in others)
    vague = [label for label in labels if not lexicon.explains_itself(label)]
    is_plain = own and not is_shared and 3 * len(vague) <= len(labels) and all(map(INITIALS.fullmatch, vague))
    return lexicon.phrase("prepositions", name, t) or "for" if is_plain else QUOTED


def _yes_form(voice: Voice, name: str, labels: Sequence[str]) -> str:
    t = voice.t
    if noun(voice) in ("日", "days") and lexicon.phrase("occasions", name, t):
        return "occasion"
    if t.language == "ja":
        return QUOTED if "はい" in labels or labels[0].isascii() else "had"
    if form := next((each for each in ("habit", "fate") if lexicon.phrase(f"{each}s", name, t)), None):
        return form
    return next((form for form in ("done", "had") if lexicon.says(form, name)), QUOTED)


def implies_other(voice: Voice, variable: Variable) -> bool:
    """Whether naming one of its levels says which the other is."""
    return len(variable.levels) <= 2 and naming(voice, variable) in (QUOTED, *YES_FORMS)


def side(voice: Voice, variable: Variable, labels: Sequence[str], *, again: bool = False, listed: bool = False) -> str:
    """For up to three levels. Where the column has been named already, they come `again` or are `listed`."""
    t, form = voice.t.beside(__file__), naming(voice, variable)
    words = {"column": voice.mention(variable), "those": those(voice)}
    if form in YES_FORMS:
        return t(
            f"{form}_{_answer(labels[0])}" + "_again" * again,
            **_yes_words(voice, voice.name(variable), form, labels[0]),
        )
    if form != QUOTED and len(labels) == 1 and t.language == "en" and OWN_PREPOSITION.match(labels[0]):
        return labels[0][0].lower() + labels[0][1:]
    common = common_names(voice, variable)
    names = [t("quoted", level=each) if form == QUOTED else common.get(each, each) for each in labels]
    key = f"{'any' if form in (QUOTED, 'weather') else 'all'}_{len(names)}"
    levels = t(key, **dict(zip(("first", "second", "third"), names, strict=False)))
    ending = "" if form != QUOTED else "_listed" if listed else "_again" * again
    return t(form + ending, levels=levels, **words)


def sides(voice: Voice, comparison: Comparison) -> dict[str, str]:
    """The `end` of a comparison between two levels and then its `start`. Empty for any other comparison."""
    variable, ends = voice.variable(comparison.variable), voice.ends(comparison)
    if comparison.kind not in ("level", "switch") or not ends:
        return {}
    return {"end": side(voice, variable, ends[1:]), "start": side(voice, variable, ends[:1], again=True)}


def _yes_words(voice: Voice, name: str, form: str, label: str) -> dict[str, str]:
    t, cases = voice.t, those(voice)
    if form == "occasion":
        name = lexicon.phrase("occasions", name, t) if t.language == "en" else name
    elif form == "habit":
        name = lexicon.phrase("habits", name, t).partition("|")[0]
    elif form == "fate":
        name = lexicon.phrase("fates", name, t).split("|")[_answer(label) == "no"]
    elif form == "had" and lexicon.says("countable", name) and t.language == "en":
        name = f"{'an' if name[0] in 'aeio' else 'a'} {name}"
    # What was resolved or delivered is a case, and not its customer.
    is_case = form == "done" and noun(voice) == "people" and " " in name
    return {"column": name, "those": "in cases" if is_case else cases}


def common_names(voice: Voice, variable: Variable) -> dict[str, str]:
    """Such as "hatchbacks", if there is one for each level, since a hybrid may be a car or a way of working."""
    labels = (voice.level(variable, level) for level in variable.levels)
    names = {label: lexicon.phrase("levels", label, voice.t) for label in labels if not OWN_PREPOSITION.match(label)}
    return names if all(names.values()) else {}


def _answer(label: str) -> str:
    return next((answer for answer in ("yes", "no") if lexicon.says(answer, label)), "")
