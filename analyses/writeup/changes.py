"""What a comparison changes, in words. The sentences are in voice.toml."""

import re
from typing import Literal

from ..models.comparisons.comparison import Comparison
from ..models.frame.variables import Variable
from . import amounts, lexicon
from .lexicon.plurals import is_plural, singular
from .naming import has_whole_values
from .sides import sides
from .voice import TIME_UNITS, Voice, is_year

TIME_WORD = re.compile(r"\b(?:years|months|weeks|days|hours|minutes)\b")
Style = Literal["change", "basis", "row"]


def change(voice: Voice, comparison: Comparison, style: Style = "change") -> str:
    """What is compared, as a clause that opens a sentence, one that says which difference, or a row's heading.

    A sentence about two levels has `sides` in place of an opening clause.
    """
    variable = voice.variable(comparison.variable)
    column = voice.mention(variable) if style != "row" else voice.heading(variable)
    if ends := voice.ends(comparison):
        kind = "range" if comparison.kind in ("range", "step") else "level"
        start, end = (beside_name(voice, variable, each) for each in ends)
        return voice.t(f"{style}_{kind}", column=column, start=start, end=end, k=1 + is_plural(column))
    assert comparison.step
    is_yearly = variable.is_trend and comparison.step == 1 and (is_year(variable) or voice.is_vintage(variable))
    if comparison.kind == "days" or is_yearly:
        unit = voice.t(f"unit_{'year' if is_yearly else TIME_UNITS[comparison.step]}")
        kind = "trend" if variable.is_trend and style != "row" else "time"
        return voice.t(f"{style}_{kind}", column=column, unit=unit)
    return _step_clause(voice, variable, comparison, style)


def beside_name(voice: Voice, variable: Variable, value: str) -> str:
    """Overtime hours are 9, and not 9 hours."""
    unit = voice.t.words(variable.column).unit
    words = voice.name(variable).split()
    value = value.removeprefix("year ") if "year" in words else value
    return value.removesuffix(f" {unit}") if unit in words else value


def compared(voice: Voice, comparison: Comparison) -> tuple[str, dict[str, str]]:
    """The ending of a sentence's key, and the values that say what it compares."""
    both = sides(voice, comparison)
    return ("_than", both) if both else ("", {"change": change(voice, comparison)})


def step_size(voice: Voice, comparison: Comparison) -> str:
    """The size of the step that every row takes."""
    assert comparison.step
    if comparison.kind == "days":
        return voice.t(f"unit_{TIME_UNITS[comparison.step]}")
    if comparison.kind == "percent":
        return voice.t.format(comparison.step, ".0%")
    return amounts.step(comparison.step, comparison.column, voice.t)


def _step_clause(voice: Voice, variable: Variable, comparison: Comparison, style: Style) -> str:
    """In English, a step is so much more of a column, or so many more of the things that it counts."""
    column, unit = voice.mention(variable), voice.t.words(variable.column).unit
    step, size = step_size(voice, comparison), comparison.step or 0
    if style == "row":
        return voice.t("row_step", column=voice.heading(variable), step=step)
    form = "step"
    if voice.t.language == "en" and comparison.kind != "percent":
        if size == 1 and (member := lexicon.phrase("members", column, voice.t)):
            form, column = "count_one", member
        elif counts_things(voice, variable) and size >= 1:
            form, step = "count_one" if size == 1 else "count", voice.t.format(size, ",.12g")
            column = singular(column) if size == 1 else column
        elif unit:
            kind = lexicon.kind_of(variable.column, voice.t)
            form = {"new": "later", "high": "step"}.get(kind.way if kind else "", "amount")
            form = "amount" if form == "step" and TIME_WORD.fullmatch(unit) else form
            form = "step" if form == "amount" and column.startswith("the ") else form
            form = "later_one" if form == "later" and size == 1 else form
            step = step if form == "step" else step.removeprefix("1 ")
    grows = lexicon.way_for(variable.column, True, voice.t).plain_verb
    return voice.t(f"{style}_{form}", column=column, step=step, grows=grows)


def counts_things(voice: Voice, variable: Variable) -> bool:
    """Whether its English label names what it counts, as "rooms" and "overtime hours" do."""
    label, unit = voice.mention(variable), voice.t.words(variable.column).unit
    is_divided = " per " in label and (not unit or label.endswith((" resident", " residents")))
    is_count = not unit and (has_whole_values(variable) or bool(TIME_WORD.search(label)))
    return is_plural(label) and not label.startswith("the ") and (is_divided or unit in label.split() or is_count)
