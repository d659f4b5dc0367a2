"""What a write-up calls the model's columns, units and levels, where the author has not said."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kaiki import Translator

from ..models.frame.variables import Variable
from ..models.model import Model
from ..numerics.columns import GLANCE, MISSING_LEVEL, POOLED_LEVEL
from . import lexicon
from .headings import PERCENT_OF, is_quoted
from .prose import Prose, is_question

SNAKE_CASE = re.compile(r"[A-Za-z][a-z]+(_[A-Za-z][a-z]+)+")
# Such as the (1-5) after the heading of a rating.
SCALE_RANGE = re.compile(r"(?<=\S)\s*[(（][01]\s*[-–~〜～]\s*(?:[3-7]|10)点?[)）]$")
MISSING_THE = re.compile(r" in (?=last |past )| (?:at|with) (?=company$)|share of (?=population)")
MISSING_OF = re.compile(r"^[Nn]umber (?!of )(?=[a-z ]+[^su]s$)")
MISSING_A = re.compile(r" as (?=customer$|member$)")
HALF_WIDTH = str.maketrans("０１２３４５６７８９", "0123456789")
# Fractions of these need no other unit, as those of a count do.
MEASURES = ("年", "か月", "時間")
POINTS = "点"
TOPS_OF_SCALES = (4, 5, 7, 10)
SWITCH = ("0", "1")
VOICE = str(Path(__file__).with_name("voice.py"))


def with_prose_names(model: Model, t: Translator, *, is_counted: bool) -> Translator:
    """The translator with the words that a writer would use. A target that `is_counted` may gain a counter."""
    target = model.fit.response
    variables = {each.column: each for each in model.fit.frame.variables.values() if not each.part}
    levels = {name: SWITCH if each.is_switch else each.levels for name, each in variables.items()}
    levels[target.name] = tuple(level for group in target.classes for level in group)
    whole = {name for name, each in variables.items() if not (levels[name] or each.origin) and has_whole_values(each)}
    if is_counted:
        whole.add(target.name)
    prose = in_prose(t, levels, whole)
    scored = {
        name: replace(prose.words(name), unit=lexicon.translated_unit(POINTS, t))
        for name in whole.intersection(variables)
        if is_quoted(prose.label(name)) and not prose.words(name).unit and _is_scale(variables[name])
    }
    scales = [name for name, each in variables.items() if name in whole and each.can_bend and _is_scale(each)]
    return _with_ratings(replace(prose, columns={**prose.columns, **scored}), target.name, scales)


def _with_ratings(t: Translator, target: str, scales: Sequence[str]) -> Translator:
    """Beside a rating, several scales under bare nouns are ratings too: 接客 is no amount, but 接客の評価 is."""
    bare = [name for name in scales if t.label(name) == name and not (lexicon.kind_of(name, t) or t.words(name).unit)]
    kind = lexicon.kind_of(target, t)
    if t.language != "ja" or len(bare) < 2 or not kind or kind.counter != POINTS:
        return t
    labels = {name: str(t.beside(VOICE)("rating_of", label=name)) for name in bare}
    rated = {name: replace(t.words(name), label=label, short=label, unit=POINTS) for name, label in labels.items()}
    return replace(t, columns={**t.columns, **rated})


def _is_scale(variable: Variable) -> bool:
    low, high = map(round, variable.bounds)
    return low >= 0 and high in TOPS_OF_SCALES and not lexicon.says("how_many", variable.column)


def in_prose(t: Translator, levels: Mapping[str, Sequence[str]], whole: Collection[str]) -> Translator:
    """For the columns that have these `levels`, which are none for a number. `whole` numbers may gain a counter."""
    names = list(dict.fromkeys([*t.columns, *levels]))
    labels = {name: _label(name, levels.get(name, ()), t) for name in names}
    uses, columns = Counter(labels.values()), {}
    for name in names:
        words = replace(t.words(name), label=labels[name]) if uses[labels[name]] == 1 else t.words(name)
        kind = lexicon.kind_of(name, replace(t, columns={name: words}))
        is_measured = (
            kind
            and (kind.counter in MEASURES or lexicon.says("averaged", name))
            and name in levels
            and not levels[name]
        )
        counter = POINTS if SCALE_RANGE.search(name) else kind.counter if kind else ""
        unit = words.unit or ("%" if PERCENT_OF.match(name) else counter if name in whole or is_measured else "")
        columns[name] = replace(
            words,
            short=words.label if words.short == t.words(name).label else words.short.translate(HALF_WIDTH),
            unit=lexicon.translated_unit(unit, t),
            levels={**_levels(name, levels.get(name, ()), t), **words.levels},
        )
    return Prose(t.language, t.catalog, columns)


def has_whole_values(variable: Variable) -> bool:
    """The values that fill its gaps need not be."""
    return variable.is_whole or not (variable.logged or (variable.observed[:GLANCE] % 1).any())


def _label(name: str, levels: Sequence[str], t: Translator) -> str:
    words, (first, *others) = t.words(name), name.split(" / ")
    if others and first in levels and words.label == name:
        # 0/1 columns that were made one category have only their names to go by.
        return str(t.beside(VOICE)("category_of", first=first))
    if is_question(t.label(name), t):
        return words.short if words.short != words.label else SCALE_RANGE.sub("", lexicon.topic_of(words.label))
    label = SCALE_RANGE.sub("", words.label.translate(HALF_WIDTH))
    label = label.replace("_", " ") if SNAKE_CASE.fullmatch(label) else label
    if t.language != "en":
        return label
    label = MISSING_OF.sub(r"\g<0>of ", label)
    return MISSING_A.sub(" as a ", MISSING_THE.sub(r"\g<0>the ", label))


def _levels(name: str, levels: Sequence[str], t: Translator) -> dict[str, str]:
    t = t.beside(VOICE)
    levels = [level for level in levels if level not in (MISSING_LEVEL, POOLED_LEVEL)]
    if sorted(levels) in (list(SWITCH), ["False", "True"]) and not (t.words(name).unit or lexicon.says("coded", name)):
        return dict(zip(sorted(levels), (str(t("no")), str(t("yes"))), strict=True))
    if t.language == "en" and sorted(levels) in (["あり", "なし"], ["いいえ", "はい"]):
        return {level: str(t("yes" if lexicon.says("yes", level) else "no")) for level in levels}
    if t.language == "en" and sorted(levels) == ["N", "Y"]:
        return {"N": "No", "Y": "Yes"}
    for cycle in ("weekdays", "months"):
        if places := lexicon.places_in(cycle, levels):
            return {level: t(cycle).split()[place] for level, place in zip(levels, places, strict=True)}
    skies = {level: lexicon.phrase("weather", level, t) for level in levels}
    sexes = {level: name for level in levels if (name := lexicon.phrase("sexes", level, t))}
    return skies if all(skies.values()) else sexes
