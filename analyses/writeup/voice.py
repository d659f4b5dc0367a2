"""The words for one model's columns, values and changes, which its sentences, tables and figures share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from propcache import cached_property

from kaiki import Translator, format_number

from ..claims import Claimed
from ..models.comparisons.comparison import Comparison
from ..models.comparisons.steps import DAY, HOUR, MONTH, WEEK, YEAR, step_for
from ..models.frame.variables import Variable
from ..models.responses import Response
from ..models.searched import SearchedModel
from ..numerics.arrays import Floats
from ..numerics.columns import GLANCE, MISSING_LEVEL, POOLED_LEVEL
from ..numerics.ranks import Ranked
from ..roles.measure import PLAIN, Measure
from . import amounts, lexicon
from .class_labels import class_label
from .headings import NUMBER_OF, is_quoted, quoted
from .lexicon.plurals import is_plural
from .naming import has_whole_values, with_prose_names
from .prose import capital, is_question

if TYPE_CHECKING:
    from ..forecasting.outlook import Outlook
    from .kinds.kind import Kind

TIME_UNITS = {YEAR: "year", MONTH: "month", WEEK: "week", DAY: "day", HOUR: "hour"}
CLOCK_GRAINS = {"hour": "h", "minute": "min", "second": "s"}
FIRST_YEAR, LAST_YEAR = 1800, 2200
FIRST_YEAR_OF_SERIES = 1000
FISCAL_YEAR = "年度"
YEAR_UNITS = ("年", "年度", "years", "year")
QUARTERS = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Voice:
    model: Claimed
    translator: Translator
    said: set[str] = field(default_factory=set)
    """The frames that `once` has used in full."""

    @cached_property
    def t(self) -> Translator:
        is_counted = self._kind_class.is_counted(self.target, self.translator.language)
        return with_prose_names(self.model, self.translator.beside(__file__), is_counted=is_counted)

    @cached_property
    def kind(self) -> "Kind":
        return self._kind_class(self)

    @property
    def _kind_class(self) -> type["Kind"]:
        # The kinds make figures, which speak through a voice.
        from .kinds import KINDS

        return next(KINDS[each] for each in type(self.target).__mro__ if each in KINDS)

    @property
    def outlook(self) -> "Outlook | None":
        """The forecaster of a series. Only a table with a time order pays for its imports."""
        if not self.model.fit.frame.timeline:
            return None
        from ..forecasting.outlook import outlook_of

        return outlook_of(self.model)

    def once(self, key: str) -> str:
        """The key of a sentence's full frame the first time, and after that KEY_again, which is its short one."""
        is_new = key not in self.said
        self.said.add(key)
        return key if is_new else f"{key}_again"

    @property
    def target(self) -> Response:
        return self.model.fit.response

    def variable(self, name: str) -> Variable:
        return self.model.comparer.fit.frame.variables[name]

    def class_name(self, index: int) -> str:
        return class_label(self.target.name, self.target.classes, index, self.t)

    @property
    def class_names(self) -> list[str]:
        return [self.class_name(index) for index in range(len(self.target.classes))]

    @property
    def measure(self) -> Measure:
        return self.model.measure if isinstance(self.model, SearchedModel) else PLAIN

    @property
    def quartiles(self) -> Floats:
        """Of a target that is a number."""
        values, weights = self.target.values, self.model.fit.frame.fit_weights

        def find() -> Floats:
            if weights is None:
                return Ranked.of(values).quantiles(QUARTERS)
            return np.quantile(values, QUARTERS, weights=weights, method="inverted_cdf")

        return self.target.in_units(self.model.remembered("quartiles", find))

    @property
    def spread(self) -> float:
        """The standard deviation of a target that is a number."""
        return self.model.remembered("spread", lambda: float(self.target.in_units(self.target.values).std()))

    def subject(self, outcome: int = 0, *, brief: bool = False) -> dict[str, object]:
        """The values for a sentence about what is predicted: `Subject` starts one, and `n` is for its verb."""
        subject = self.kind.brief_subject(outcome) if brief else self.kind.subject(outcome)
        is_many = not subject.startswith("the ") and is_plural(subject)
        return {"subject": subject, "Subject": capital(subject, self.t), "n": 1 + is_many}

    def answer_to(self, label: str) -> str:
        """A question is neither high nor low, but its answer is. Any other quoted heading has a figure."""
        return self.t("answer" if is_question(label, self.t) else "figure", label=label) if is_quoted(label) else label

    def name(self, variable: Variable) -> str:
        label = self.t.label(variable.column)
        unit = self.t.label(self.model.group) if self.model.group else ""
        return self.t(f"part_{variable.part}", column=label, unit=unit) if variable.part else label

    def factor(self, variable: Variable) -> str:
        """What it stands for: a date is the passing of time, and its month is the time of year."""
        if variable.is_trend or (variable.is_season and variable.part):
            return self.t(f"factor_{variable.part or 'trend'}")
        if lexicon.places_in("weekdays", variable.levels) and lexicon.says("day_of_week", variable.column):
            return self.t("factor_weekday")
        name, t = self.name(variable), self.t
        if t.language != "en" or "?" in name:
            return name
        if own := lexicon.phrase("nouns", name, t):
            return own
        if variable.can_bend:
            is_count = is_plural(name) and (
                NUMBER_OF.match(variable.column) or (has_whole_values(variable) and lexicon.says("counted", name))
            )
            return t("number_of", name=name) if is_count else name
        # "Promoted last year" and "works remotely" are no nouns.
        if len(variable.levels) > 2:
            return name
        is_flag = any(lexicon.says("yes", level) for level in variable.levels or ["1"])
        is_noun = not is_flag or " " not in name or lexicon.says("had", name)
        return lexicon.phrase("states", name, t).rpartition("|")[2] or (name if is_noun else self.as_written(variable))

    def as_written(self, variable: Variable) -> str:
        """Its heading in quotation marks, which suits any sentence."""
        return quoted(self.heading(variable), self.t.language)

    def mention(self, variable: Variable) -> str:
        """Its name, in a sentence about its values."""
        name = self.name(variable)
        if variable.levels or variable.is_switch:
            return self.answer_to(name) if is_question(name, self.t) else name
        is_score = is_quoted(name) and self.t.words(variable.column).unit in ("点", "points")
        return self.t("score", label=name) if is_score else self.answer_to(name)

    def heading(self, variable: Variable) -> str:
        """Its name outside a sentence."""
        return str(self.name(variable)) if variable.part else self.t.bare_label(variable.column)

    def title(self, variable: Variable) -> str:
        """Its name with its unit, for an axis or a control."""
        is_bare = variable.part or variable.levels or self.is_vintage(variable)
        return self.heading(variable) if is_bare else self.t.axis(variable.column)

    def level(self, variable: Variable, level: str) -> str:
        if level in (MISSING_LEVEL, POOLED_LEVEL):
            return self.t("missing_level" if level == MISSING_LEVEL else "pooled_level")
        if variable.part == "hour":
            return self.t("hour", hour=level)
        if variable.part:
            return self.t(f"{variable.part}s").split()[int(level) - 1]
        label = self.t.level(variable.column, level)
        return self.t("level_with_rare", level=label) if level == variable.pooled_into else label

    def model_point(self, variable: Variable, value: float) -> str:
        """A value on the model's scale, written in the table's units without the rounding error of the way back."""
        return self.point(variable, float(f"{variable.in_units(value):.12g}"))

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
        has_years, unit = is_year(variable), self.t.words(variable.column).unit
        if has_years and (variable.is_trend or self.is_vintage(variable) or unit in YEAR_UNITS):
            return self.t("fiscal_year" if FISCAL_YEAR in variable.column else "year", year=text)
        if self.is_vintage(variable) and (variable.is_trend or variable.is_whole):
            return self.t("numbered_year", year=text) if variable.is_trend else text
        # A value at the data's edge comes unrounded.
        spec = ",.12g" if float(f"{value:.7g}") == float(f"{value:.12g}") or value % 1 == 0 else ""
        number = text if has_years and not unit else format_number(value, spec).replace("-", "−")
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

    def is_vintage(self, variable: Variable) -> bool:
        kind = lexicon.kind_of(variable.column, self.t)
        return kind is not None and kind.way == "new"

    def predictions(self, *values: float) -> list[str]:
        if self.target.is_share:
            return amounts.percentages(values, self.t)
        numbers = amounts.apart([self.scale * value for value in values])
        return [amounts.quantity(number, self.target.name, self.t) for number in numbers]

    def difference(self, number: str) -> str:
        """A difference in the target, or in a probability's percentage points, with its unit."""
        if self.target.is_share:
            return self.t.beside(amounts.__file__)("point" if number.lstrip("+−") == "1" else "points", number=number)
        return amounts.difference(number, self.target.name, self.t)

    @property
    def scale(self) -> int:
        """Probabilities are spoken of in percent, and rates for their base."""
        return 100 if self.target.is_share else self.target.base

    def signed(self, *differences: float) -> list[str]:
        return [self.difference(number) for number in amounts.signed([self.scale * each for each in differences])]

    def bounds(self, low: str, high: str) -> tuple[str, str]:
        """The ends of a difference's interval. A unit that follows its number is written once."""
        return amounts.span(self.difference(low), self.difference(high))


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


def is_year(variable: Variable) -> bool:
    low, high = variable.bounds
    first = FIRST_YEAR_OF_SERIES if variable.is_trend else FIRST_YEAR
    return variable.origin is None and variable.is_whole and low >= first and high <= LAST_YEAR
