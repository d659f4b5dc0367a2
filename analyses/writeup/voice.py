"""The words for one model's columns, values and changes, which its sentences, tables and figures share."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from kaiki import Translator, fold, format_number

from ..claims import Claimed
from ..models.comparisons.comparison import Comparison
from ..models.comparisons.steps import DAY, HOUR, MONTH, WEEK, YEAR, step_for
from ..models.frame.variables import Variable
from ..models.responses import Response
from ..numerics.columns import GLANCE, MISSING_LEVEL, POOLED_LEVEL
from . import amounts, targets
from .class_labels import class_label

Style = Literal["change", "basis", "row"]

TIME_UNITS = {YEAR: "year", MONTH: "month", WEEK: "week", DAY: "day", HOUR: "hour"}
CLOCK_GRAINS = {"hour": "h", "minute": "min", "second": "s"}
FIRST_YEAR, LAST_YEAR = 1800, 2200
FIRST_YEAR_OF_SERIES = 1000
# A class with one of these names only says that the target's heading applies.
YES = ("1", "yes", "y", "true", "はい")
FISCAL_YEAR = "年度"
# A name such as "x" or "lifeExp" keeps its case at the start of a sentence.
PLAIN_WORDS = re.compile(r"[a-z]{3,}( |$)")
PREPOSITION = re.compile(r" (?:of|per|in|to|for|on|at|by|from|with|since|after|before) ")
PLURAL = re.compile(r"[a-z](?<![aisu])(?<!ic)s$")


@dataclass(frozen=True)
class Voice:
    model: Claimed
    translator: Translator

    @cached_property
    def t(self) -> Translator:
        return self.translator.beside(__file__)

    @property
    def target(self) -> Response:
        return self.model.fit.response

    def variable(self, name: str) -> Variable:
        return self.model.comparer.fit.frame.variables[name]

    def class_name(self, index: int) -> str:
        return class_label(self.target.name, self.target.classes, index, self.t)

    def subject(self, outcome: int = 0) -> dict[str, object]:
        """The values for a sentence about what is predicted: `Subject` starts one, and `n` is for its verb."""
        label = self.t.label(self.target.name)
        plain = self._outcome("subject", outcome) if self.target.classes else self._answer(label)
        subject = targets.subject(self) or plain
        gains_capital = self.t.language == "en" and PLAIN_WORDS.match(subject)
        return {
            "subject": subject,
            "Subject": subject[0].upper() + subject[1:] if gains_capital else subject,
            "n": 2 if subject is label and _is_plural(label) else 1,
        }

    def axis(self, outcome: int | None = 0) -> str:
        """What is predicted, as an axis names it. With no `outcome`, the figure shows several."""
        if measured := targets.subject(self, "axis"):
            return measured
        if not self.target.classes:
            return self.t("predicted", name=self.t.axis(self.target.name))
        return self.t("probability") if outcome is None else self._outcome("axis", outcome)

    def measured(self, outcome: int = 0) -> str:
        """What is observed, as the heading of values that have been multiplied by `scale`."""
        if not self.target.is_share:
            return targets.subject(self, "axis") or self.t.axis(self.target.name)
        is_percent = self.t.words(self.target.name).unit in amounts.PERCENT_SIGNS and not self.target.classes
        return self.axis(outcome) if is_percent else self.t("in_percent", name=self.axis(outcome))

    def _outcome(self, key: str, outcome: int) -> str:
        is_binary, label = len(self.target.classes) == 2, self.t.label(self.target.name)
        event = self.class_name(1 if is_binary else outcome)
        if self._is_question(label):
            return self.t(f"{key}_answer", target=label, event=event)
        # Beside a 2, a 1 is a code, and may mean either.
        if is_binary and fold(event) in YES and self.target.classes[0] != ["2"]:
            return self.t(f"{key}_yes", target=label)
        return self.t(f"{key}_class", target=label, event=event)

    def _is_question(self, label: str) -> bool:
        """Only such a label gains quotation marks in a sentence."""
        return self.t.format(label) != label

    def _answer(self, label: str) -> str:
        """A question is neither high nor low, but its answer is."""
        return self.t("answer", question=label) if self._is_question(label) else label

    def name(self, variable: Variable) -> str:
        label = self.t.label(variable.column)
        unit = self.t.label(self.model.group) if self.model.group else ""
        return self.t(f"part_{variable.part}", column=label, unit=unit) if variable.part else label

    def mention(self, variable: Variable) -> str:
        """Its name, in a sentence about its values."""
        return self._answer(self.name(variable))

    def title(self, variable: Variable) -> str:
        """Its name with its unit, for an axis or a control."""
        return self.name(variable) if variable.part or variable.levels else self.t.axis(variable.column)

    def level(self, variable: Variable, level: str) -> str:
        if level in (MISSING_LEVEL, POOLED_LEVEL):
            return self.t("missing_level" if level == MISSING_LEVEL else "pooled_level")
        if variable.part == "hour":
            return self.t("hour", hour=level)
        if variable.part:
            return self.t(f"{variable.part}s").split()[int(level) - 1]
        return self.t.level(variable.column, level)

    def point(self, variable: Variable, value: float) -> str:
        """One value of a number or a date, in the table's units."""
        if variable.origin is not None:
            grain = _grain(variable, variable.origin)
            moment = (variable.origin + pd.Timedelta(days=value)).tz_localize(None)
            moment = moment.round(CLOCK_GRAINS[grain]) if grain in CLOCK_GRAINS else moment
            parts = {"year": str(moment.year), "day": moment.day, "hour": moment.hour}
            parts |= {"minute": f"{moment:%M}", "second": f"{moment:%S}"}
            return self.t(f"date_{grain}", name=self.t("months").split()[moment.month - 1], **parts)
        text = f"{value:.15g}"
        if (label := self.t.level(variable.column, text)) != text:
            return label
        is_year = _is_year(variable)
        if is_year and variable.is_trend:
            return self.t("fiscal_year" if FISCAL_YEAR in variable.column else "year", year=text)
        number = text if is_year else format_number(value, ",.12g").replace("-", "−")
        return amounts.quantity(number, variable.column, self.t)

    def ends(self, comparison: Comparison) -> tuple[str, str] | None:
        """The two values that it compares, unless every row takes a step from its own."""
        variable = self.variable(comparison.variable)
        if comparison.level is not None and comparison.reference is not None:
            return self.level(variable, comparison.reference), self.level(variable, comparison.level)
        if comparison.start is not None and comparison.end is not None:
            return self.point(variable, comparison.start), self.point(variable, comparison.end)
        if variable.is_two_valued and comparison.kind in ("switch", "step"):
            return self.point(variable, variable.bounds[0]), self.point(variable, variable.bounds[1])
        return None

    def change(self, comparison: Comparison, style: Style = "change") -> str:
        """What is compared, as a clause that opens a sentence, one that says which difference, or a row's heading."""
        variable = self.variable(comparison.variable)
        column = self.mention(variable) if style != "row" else str(self.name(variable))
        if ends := self.ends(comparison):
            kind = "range" if comparison.kind in ("range", "step") else "level"
            kind = variable.part if style == "change" and variable.levels and variable.part else kind
            return self.t(f"{style}_{kind}", column=column, start=ends[0], end=ends[1])
        assert comparison.step
        is_yearly = variable.is_trend and _is_year(variable) and comparison.step == 1
        if comparison.kind == "days" or is_yearly:
            unit = self.t(f"unit_{'year' if is_yearly else TIME_UNITS[comparison.step]}")
            kind = "trend" if variable.is_trend and style != "row" else "time"
            return self.t(f"{style}_{kind}", column=column, unit=unit)
        if comparison.kind == "percent":
            return self.t(f"{style}_step", column=column, step=self.t.format(comparison.step, ".0%"))
        return self.t(f"{style}_step", column=column, step=amounts.step(comparison.step, variable.column, self.t))

    def predictions(self, *values: float) -> list[str]:
        if self.target.is_share:
            return amounts.percentages(values, self.t)
        numbers = amounts.apart([self.scale * value for value in values])
        return [amounts.quantity(number, self.target.name, self.t) for number in numbers]

    def difference(self, number: str) -> str:
        """A difference in the target, or in a probability's percentage points, with its unit."""
        if self.target.is_share:
            return self.t.beside(amounts.__file__)("point" if number == "1" else "points", number=number)
        return amounts.difference(number, self.target.name, self.t)

    @property
    def scale(self) -> int:
        """Probabilities are spoken of in percent, and rates for their base."""
        return 100 if self.target.is_share else self.target.base

    def signed(self, *differences: float) -> list[str]:
        return [self.difference(number) for number in amounts.signed([self.scale * each for each in differences])]

    def bounds(self, low: str, high: str) -> tuple[str, str]:
        """The ends of a difference's interval. A unit that follows its number is written once."""
        with_unit = self.difference(low)
        return low if with_unit.startswith(low) else with_unit, self.difference(high)


def _grain(variable: Variable, origin: pd.Timestamp) -> str:
    """The finest part of a date that is told: what its span calls for, and no more than its values have."""
    unit, days = TIME_UNITS[step_for(variable).size], np.unique(variable.observed[:GLANCE])
    gap = np.diff(days).min(initial=np.inf)
    if unit == "year" or gap > MONTH - 3:
        return "month"
    seconds = np.round(days * 86_400 + (origin - origin.normalize()).seconds) % 86_400
    if unit not in ("hour", "day") or np.ptp(seconds) == 0:
        return "day"
    if unit == "day" or not (seconds % 3600).any():
        return "hour"
    return "second" if (seconds % 60).any() and np.ptp(variable.bounds) < HOUR else "minute"


def _is_year(variable: Variable) -> bool:
    low, high = variable.bounds
    first = FIRST_YEAR_OF_SERIES if variable.is_trend else FIRST_YEAR
    return variable.origin is None and variable.is_whole and low >= first and high <= LAST_YEAR


def _is_plural(label: str) -> bool:
    """In English: "sales" and "days of absence", but not "status" or "number of visits"."""
    return bool(PLURAL.search(PREPOSITION.split(label)[0]))
