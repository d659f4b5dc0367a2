"""The cases that have some level, as a phrase: "on Saturdays", 修復歴ありの車 or "when kind is “b”"."""

import re
from collections.abc import Sequence

from ..models.comparisons.comparison import Comparison
from ..models.frame.variables import Variable
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from . import lexicon
from .cases import are_named, are_people, noun, those
from .headings import is_quoted, spelled_out
from .lexicon.plurals import is_plural, singular
from .prose import PLAIN_WORDS, is_question
from .voice import Voice

# Among levels that explain themselves, so does HR, UK or CX-5.
INITIALS = re.compile(r"[A-Z]{2}|[A-Z]{1,2}-?\d+")
OWN_PREPOSITION = re.compile("(?i)(?:in|on|by|at)[ -]|online$")
AGE_BAND = re.compile(r"(?i)(?:under |over )?\d")
DAYS = ("日", "days")
QUOTED, YES_FORMS = "level", ("had", "occasion", "state", "mark")


def naming(voice: Voice, variable: Variable) -> str:
    """How its levels are named. Only `QUOTED` ones need their column's name to be understood."""
    t, name = voice.t, voice.name(variable)
    if variable.part in ("weekday", "month", "hour"):
        return variable.part
    own = [level for level in variable.levels if level not in (MISSING_LEVEL, POOLED_LEVEL)]
    labels = [voice.level(variable, level) for level in own] or [voice.point(variable, x) for x in variable.bounds]
    is_state = "?" not in name and lexicon.phrase("states", name, t)
    if variable.part or (is_question(voice.translator.label(variable.column), t) and is_quoted(name) and not is_state):
        return QUOTED
    # A flag's 0 and 1 have become words by now. Those of a code, such as a sex or a group, answer nothing.
    answers = [_answer(label) for label in labels if not label.isdigit()]
    if len(labels) == max(len(variable.levels), 2) == 2 and sorted(answers) == ["no", "yes"]:
        return _yes_form(voice, name, labels)
    if is_question(name, t):
        return QUOTED
    if cycle := next((each for each in ("weekday", "month") if lexicon.places_in(f"{each}s", own)), None):
        return cycle
    if len(own) == len(variable.levels) and all(lexicon.phrase("weather", label, t) for label in labels):
        return "weather"
    if own and lexicon.phrase("groups", name, t) and 2 * sum(_suits_group(name, each) for each in labels) > len(labels):
        return "group"
    others = (each for each in voice.model.fit.frame.variables.values() if each.name != variable.name)
    is_shared = any(not set(own).isdisjoint(each.levels) for each in others)
    vague = [label for label in labels if not lexicon.explains_itself(label)]
    is_plain = own and not is_shared and 3 * len(vague) <= len(labels) and all(map(INITIALS.fullmatch, vague))
    return "name" if is_plain else QUOTED


def _suits_group(column: str, label: str) -> bool:
    if column.startswith("age"):
        return bool(AGE_BAND.match(label))
    return lexicon.explains_itself(label) or bool(INITIALS.fullmatch(label))


def _yes_form(voice: Voice, name: str, labels: Sequence[str]) -> str:
    t = voice.t
    if noun(voice) in DAYS and lexicon.phrase("occasions", name, t):
        return "occasion"
    if t.language == "ja":
        return "mark" if is_quoted(name) else QUOTED if "はい" in labels or labels[0].isascii() else "had"
    if lexicon.phrase("states", name, t):
        return "state"
    # Any heading can be quoted, though "when had a problem is “Yes”" is no English.
    if lexicon.says("had", name) and not is_quoted(name):
        return "had"
    return "mark" if are_named(voice) or noun(voice) in DAYS or " " in name else QUOTED


def implies_other(voice: Voice, variable: Variable) -> bool:
    """Whether naming one of its levels says which the other is."""
    return len(variable.levels) <= 2 and naming(voice, variable) in (QUOTED, *YES_FORMS)


def side(voice: Voice, variable: Variable, labels: Sequence[str], *, again: bool = False, listed: bool = False) -> str:
    """For up to three levels. Where the column has been named already, they come `again` or are `listed`."""
    t, form = voice.t.beside(__file__), naming(voice, variable)
    column = voice.mention(variable)
    if form in YES_FORMS:
        answer, column = _answer(labels[0]), voice.name(variable)
        if again and form in ("state", "mark"):
            return t("occasion_no_again" if noun(voice) in DAYS else "rest")
        if form == "mark":
            return t(f"mark_{answer}", column=voice.as_written(variable), those=those(voice))
        column = _yes_words(voice, column, form, labels[0])
        if form == "state":
            return _of_those(voice, spelled_out(column))
        return t(f"{form}_{answer}" + "_again" * again, column=column, those=those(voice))
    if form == "group" and all(_suits_group(column, each) for each in labels):
        return _group(voice, column, labels, again or listed)
    if form in ("name", QUOTED) and (common := common_names(voice, variable)):
        return t("common", levels=_joined(voice, "all", [common.get(each, each) for each in labels]))
    form = QUOTED if form == "group" else "sky" if form == "weather" and noun(voice) in DAYS else form
    is_english = t.language == "en"
    ending = "s" if form == "weekday" and is_english else ""
    has_column = form == QUOTED or (form == "name" and is_english)
    is_marked = form == QUOTED or (has_column and are_named(voice))
    names = [t("quoted", level=each) if is_marked else each + ending for each in labels]
    levels = _joined(voice, "any" if has_column or form in ("weather", "sky") else "all", names)
    if not has_column:
        return t("common" if form == "name" else form, levels=levels)
    number = 1 + is_plural(column)
    if are_named(voice) and not listed and (key := _frame_of_cases(voice, variable, labels, again)):
        words = {"name": voice.name(variable), "column": column.removeprefix("the "), "k": number}
        return t(key, levels=levels, those="for those" if again else those(voice), **words)
    if not (is_english or again or listed):
        return t("whose", levels=levels, column=column, those=those(voice))
    column = "the " * (form == "name" and bool(PLAIN_WORDS.match(column)) and not column.startswith("the ")) + column
    return t(QUOTED + ("_listed" if listed else "_again" * again), levels=levels, column=column, k=number)


def _frame_of_cases(voice: Voice, variable: Variable, labels: Sequence[str], again: bool) -> str:
    """Only a noun can follow "whose", and a level such as "Private seller" needs no "seller" before it.

    Nor do cars need a "whose car is".
    """
    name = voice.name(variable)
    if is_question(name, voice.t) and are_people(voice):
        return "answered" + "_again" * again
    if is_quoted(name):
        return "listed_as" if again else "listed_under"
    is_repeated = any(name.split()[-1].lower() in each.lower().split() for each in variable.levels)
    if is_repeated or name.lower() == singular(noun(voice)):
        return "listed_as"
    # Among three codes or more, 1 is no yes.
    return "" if _answer(labels[0]) and not (labels[0].isdigit() and len(variable.levels) > 2) else "whose"


def _of_those(voice: Voice, phrase: str) -> str:
    """Cases with no name of their own are no "who"."""
    is_personal = phrase.startswith(("who ", "aged ")) and not are_named(voice)
    return f"{'for those' if is_personal else those(voice)} {phrase}"


def _joined(voice: Voice, key: str, names: Sequence[str]) -> str:
    places = dict(zip(("first", "second", "third"), names, strict=False))
    return voice.t.beside(__file__)(f"{key}_{len(names)}", **places)


def _group(voice: Voice, column: str, labels: Sequence[str], again: bool) -> str:
    """Such as "on the Premium plan". A level may bring its own preposition, or the column's name."""
    is_short = again or any(column.split()[-1] in each.lower() for each in labels)
    frame = lexicon.phrase("groups", column, voice.t).split("|")[is_short]
    if frame.endswith(("by #", "aged #")):
        labels = [each.lower() if each[1:].islower() and not lexicon.says("proper", each) else each for each in labels]
        labels = sorted(labels, key=lambda each: bool(OWN_PREPOSITION.match(each)))
        frame = frame.replace("by #", "#") if OWN_PREPOSITION.match(labels[0]) else frame
    phrase = frame.replace("#", _joined(voice, "all" if frame == "in #" else "any", labels))
    return _of_those(voice, phrase) if frame.startswith(("who ", "aged ")) else phrase


def sides(voice: Voice, comparison: Comparison) -> dict[str, str]:
    """The `end` of a comparison between two levels and then its `start`. Empty for any other comparison."""
    variable, ends = voice.variable(comparison.variable), voice.ends(comparison)
    if comparison.kind not in ("level", "switch") or not ends:
        return {}
    return {"end": side(voice, variable, ends[1:]), "start": side(voice, variable, ends[:1], again=True)}


def _yes_words(voice: Voice, name: str, form: str, label: str) -> str:
    t = voice.t
    if t.language != "en":
        return name
    if form == "had":
        return f"{'an' if name[0] in 'aeio' else 'a'} {name}" if lexicon.says("countable", name) else name
    return lexicon.phrase(f"{form}s", name, t).split("|")[form == "state" and _answer(label) == "no"]


def common_names(voice: Voice, variable: Variable) -> dict[str, str]:
    """Such as "hatchbacks", if there is one for each level, since a hybrid may be a car or a way of working."""
    labels = [voice.level(variable, level) for level in variable.levels if level not in (MISSING_LEVEL, POOLED_LEVEL)]
    path = f"{noun(voice)}/{voice.name(variable)}"
    names = {each: lexicon.phrase("levels", f"{path}/{each}", voice.t).replace("#", each) for each in labels}
    return names if all(names.values()) else {}


def _answer(label: str) -> str:
    return next((answer for answer in ("yes", "no") if lexicon.says(answer, label)), "")
