"""The words for one model's columns, values and changes, which its sentences, tables and figures share."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from kaiki import Translator, fold, format_number

from ..models.comparisons.comparison import Comparison
from ..models.comparisons.steps import DAY, HOUR, MONTH, WEEK, YEAR, step_for
from ..models.frame.target import Target
from ..models.model import Model
from ..models.variables import MISSING_LEVEL, POOLED_LEVEL, Variable
from . import amounts
from .class_labels import class_label

TIME_UNITS = {YEAR: "year", MONTH: "month", WEEK: "week", DAY: "day", HOUR: "hour"}
FIRST_YEAR, LAST_YEAR = 1800, 2200
# A class with one of these names only says that the target's heading applies.
YES = ("1", "yes", "y", "true", "はい")


@dataclass(frozen=True)
class Voice:
    model: Model
    translator: Translator

    @cached_property
    def t(self) -> Translator:
        return self.translator.beside(__file__)

    @property
    def target(self) -> Target:
        return self.model.fitted.frame.target

    def variable(self, name: str) -> Variable:
        return self.model.fitted.frame.variables[name]

    def class_name(self, index: int) -> str:
        return class_label(self.target.name, self.target.classes, index, self.t)

    def subject(self, outcome: int = 0) -> str:
        """What is predicted, as it starts a sentence."""
        return self._outcome("subject", outcome) if self.target.classes else self.t.label(self.target.name)

    def axis(self, outcome: int | None = 0) -> str:
        """What is predicted, as an axis names it. With no `outcome`, the figure shows several."""
        if not self.target.classes:
            return self.t("predicted", name=self.t.axis(self.target.name))
        return self.t("probability") if outcome is None else self._outcome("axis", outcome)

    def _outcome(self, key: str, outcome: int) -> str:
        is_binary = len(self.target.classes) == 2
        event = self.class_name(1 if is_binary else outcome)
        if is_binary and fold(event) in YES:
            return self.t(f"{key}_yes", target=self.t.bare_label(self.target.name))
        return self.t(f"{key}_class", target=self.t.label(self.target.name), event=event)

    def name(self, variable: Variable) -> str:
        label = self.t.label(variable.column)
        return self.t(f"part_{variable.part}", column=label) if variable.part else label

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
            moment, unit = variable.origin + pd.Timedelta(days=value), TIME_UNITS[step_for(variable).size]
            parts = {"year": str(moment.year), "month": moment.month, "day": moment.day, "hour": moment.hour}
            name = self.t("months").split()[moment.month - 1]
            return self.t({"year": "date_month", "hour": "date_hour"}.get(unit, "date_day"), name=name, **parts)
        text = f"{value:.15g}"
        if (label := self.t.level(variable.column, text)) != text:
            return label
        is_year = variable.is_whole and variable.bounds[0] >= FIRST_YEAR and variable.bounds[1] <= LAST_YEAR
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

    def change(self, comparison: Comparison, style: str = "change") -> str:
        """What is compared: as a clause of a sentence, or with the style "row" as the heading of a table's row."""
        variable = self.variable(comparison.variable)
        column = self.name(variable)
        if ends := self.ends(comparison):
            kind = "range" if comparison.kind in ("range", "step") else "level"
            return self.t(f"{style}_{kind}", column=column, start=ends[0], end=ends[1])
        assert comparison.step
        if comparison.kind == "days":
            return self.t(f"{style}_time", column=column, unit=self.t(f"unit_{TIME_UNITS[comparison.step]}"))
        if comparison.kind == "percent":
            return self.t(f"{style}_percent", column=column, percent=comparison.step)
        return self.t(f"{style}_step", column=column, step=amounts.step(comparison.step, variable.column, self.t))

    def predictions(self, *values: float) -> list[str]:
        if self.target.classes:
            return amounts.percentages(values)
        return [amounts.quantity(number, self.target.name, self.t) for number in amounts.apart(values)]

    def difference(self, number: str) -> str:
        """A difference in the target, or in a probability's percentage points, with its unit."""
        if self.target.classes:
            return self.t.beside(amounts.__file__)("point" if number == "1" else "points", number=number)
        return amounts.difference(number, self.target.name, self.t)

    @property
    def scale(self) -> int:
        """Probabilities are spoken of in percent."""
        return 100 if self.target.classes else 1

    def signed(self, value: float) -> str:
        return ("+" if value >= 0 else "−") + self.difference(amounts.significant(abs(value) * self.scale))

    def interval(self, low: str, high: str) -> str:
        return self.t("interval", low=low, high=high)
