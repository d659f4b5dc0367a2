"""What a write-up calls the model's columns, units and levels, where the author has not said."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kaiki import Translator

from ..models.model import Model
from ..models.responses import Numbers, Rates
from ..numerics.columns import GLANCE, MISSING_LEVEL, POOLED_LEVEL
from . import lexicon

SNAKE_CASE = re.compile(r"[a-z]{2,}(_[a-z]{2,})+")
# A name such as "x" or "lifeExp" keeps its case at the start of a sentence.
PLAIN_WORDS = re.compile(r"([a-z]{3,}|ad|in|no|on)( |-|$)")
SWITCH = ("0", "1")
VOICE = str(Path(__file__).with_name("voice.py"))


def with_prose_names(model: Model, t: Translator) -> Translator:
    """The translator with the words that a writer would use."""
    target = model.fit.response
    variables = {each.column: each for each in model.fit.frame.variables.values() if not each.part}
    levels = {name: SWITCH if each.is_switch else each.levels for name, each in variables.items()}
    levels[target.name] = tuple(level for group in target.classes for level in group)
    whole = {name for name, each in variables.items() if not (levels[name] or each.origin) and each.is_whole}
    if isinstance(target, Rates) or (type(target) is Numbers and not (target.values[:GLANCE] % 1).any()):
        whole.add(target.name)
    names = list(dict.fromkeys([*t.columns, *levels]))
    labels = {name: _label(name, t) for name in names}
    uses, columns = Counter(labels.values()), {}
    for name in names:
        words = replace(t.words(name), label=labels[name]) if uses[labels[name]] == 1 else t.words(name)
        kind = lexicon.kind_of(name, replace(t, columns={name: words}))
        unit = words.unit or (kind.counter if kind and name in whole else "")
        columns[name] = replace(
            words,
            short=words.label if words.short == t.words(name).label else words.short,
            unit=lexicon.translated_unit(unit, t),
            levels={**_levels(name, levels.get(name, ()), t), **words.levels},
        )
    return replace(t, columns=columns)


def capital(text: str, t: Translator) -> str:
    """As it starts an English sentence or a title."""
    return text[0].upper() + text[1:] if t.language == "en" and PLAIN_WORDS.match(text) else text


def is_question(label: str, t: Translator) -> bool:
    """Only such a label gains quotation marks in a sentence."""
    return t.format(label) != label


def _label(name: str, t: Translator) -> str:
    words = t.words(name)
    if is_question(t.label(name), t):
        return words.short if words.short != words.label else lexicon.topic_of(words.label)
    return words.label.replace("_", " ") if SNAKE_CASE.fullmatch(words.label) else words.label


def _levels(name: str, levels: Sequence[str], t: Translator) -> dict[str, str]:
    t = t.beside(VOICE)
    levels = [level for level in levels if level not in (MISSING_LEVEL, POOLED_LEVEL)]
    if sorted(levels) in (list(SWITCH), ["False", "True"]) and not (t.words(name).unit or lexicon.says("coded", name)):
        return dict(zip(sorted(levels), (str(t("no")), str(t("yes"))), strict=True))
    for cycle in ("weekdays", "months"):
        if places := lexicon.places_in(cycle, levels):
            return {level: t(cycle).split()[place] for level, place in zip(levels, places, strict=True)}
    return {}
