"""The cases that have some level, as a phrase: "on Saturday", 修復歴ありの車 or "when kind is “b”"."""

import re
from collections.abc import Sequence

from ..models.comparisons.comparison import Comparison
from ..models.frame.variables import Variable
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from . import lexicon
from .cases import those
from .prose import is_question
from .voice import Voice

# Among levels that explain themselves, so does HR or UK.
INITIALS = re.compile("[A-Z]{2}")
OWN_PREPOSITION = re.compile("(?i)(?:in|on|by|at) ")
QUOTED = "level"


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
        if t.language == "ja":
            return "had" if t("yes") in labels else QUOTED
        return next((form for form in ("done", "had") if lexicon.says(form, name)), QUOTED)
    if cycle := next((each for each in ("weekday", "month") if lexicon.places_in(f"{each}s", own)), None):
        return cycle
    if len(own) == len(variable.levels) and all(lexicon.phrase("weather", label, t) for label in labels):
        return "weather"
    others = (each for each in voice.model.fit.frame.variables.values() if each.name != variable.name)
    is_shared = any(not set(own).isdisjoint(each.levels) for each in others)
    vague = [label for label in labels if not lexicon.explains_itself(label)]
    is_plain = own and not is_shared and 3 * len(vague) <= len(labels) and all(map(INITIALS.fullmatch, vague))
    return lexicon.phrase("prepositions", name, t) or "for" if is_plain else QUOTED


def implies_other(voice: Voice, variable: Variable) -> bool:
    """Whether naming one of its levels says which the other is."""
    return len(variable.levels) <= 2 and naming(voice, variable) in (QUOTED, "had", "done")


def side(voice: Voice, variable: Variable, labels: Sequence[str], *, again: bool = False, listed: bool = False) -> str:
    """For up to three levels. Where the column has been named already, they come `again` or are `listed`."""
    t, form = voice.t.beside(__file__), naming(voice, variable)
    words = {"column": voice.mention(variable), "those": those(voice)}
    if form in ("had", "done"):
        return t(f"{form}_{_answer(labels[0])}" + "_again" * again, **words)
    if form != QUOTED and len(labels) == 1 and t.language == "en" and OWN_PREPOSITION.match(labels[0]):
        return labels[0][0].lower() + labels[0][1:]
    names = [t("quoted", level=each) if form == QUOTED else _common_name(voice, variable, each) for each in labels]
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


def _common_name(voice: Voice, variable: Variable, label: str) -> str:
    """Such as "hatchbacks", if there is one for each level, since a hybrid may be a car or a way of working."""
    names = {
        each: lexicon.phrase("levels", each, voice.t) for each in (voice.level(variable, x) for x in variable.levels)
    }
    is_known = all(name or OWN_PREPOSITION.match(each) for each, name in names.items())
    return names.get(label) or label if is_known else label


def _answer(label: str) -> str:
    return next((answer for answer in ("yes", "no") if lexicon.says(answer, label)), "")
