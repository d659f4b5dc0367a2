"""A target that is a number."""

from typing import Any

import numpy as np

from kaiki import Block, Figure

from ...models.responses import Response
from ...numerics.columns import GLANCE
from .. import amounts, lexicon
from ..cases import are_named, are_people, daily, noun
from ..distribution import histogram
from ..figures import residuals
from ..headings import is_quoted
from ..lexicon.plurals import is_plural
from ..scenario import Scenario
from ..scores import Errors
from .kind import Kind

# An amount is told by its median too from this share of zeros, or this ratio of its mean to its median.
MANY_ZEROS, SKEWED = 0.3, 1.5


class Amount(Kind):
    scored_by = Errors

    @staticmethod
    def is_counted(target: Response, language: str) -> bool:
        return not (target.values[:GLANCE] % 1).any()

    def subject(self, outcome: int = 0) -> str:
        return self.voice.answer_to(self.label)

    def axis(self, outcome: int | None = 0) -> str:
        return self.voice.t.axis(self.target.name)

    def measured(self, outcome: int = 0) -> str:
        return self.axis()

    def predicted_axis(self) -> str:
        return self.voice.t.beside(__file__)("predicted", name=self.axis())

    def predicate(self, is_up: bool) -> str:
        kind, more = lexicon.kind_of(self.target.name, self.voice.t), "more" if is_up else "less"
        if noun(self.voice) in ("cars", "homes"):
            return f"cost {more}" if kind and kind.way == "dear" else ""
        if noun(self.voice) == "prefectures" and self.voice.t.language == "en" and not is_quoted(self.label):
            return f"have {self._so_much(is_up)} {self.label.removeprefix('the ')}"
        return lexicon.phrase("feelings", self.label, self.voice.t).replace("#", more)

    def _so_much(self, is_up: bool) -> str:
        """Such as the "fewer" of "fewer cars", or the "a lower" of "a lower birth rate"."""
        t, name = self.voice.t, self.target.name
        kind = lexicon.kind_of(name, t)
        if is_plural(self.label) and not t.words(name).unit and (not kind or kind.way == "many"):
            return "more" if is_up else "fewer"
        has_article = self.label.startswith("the ") or self.label.endswith(" rate")
        return "a " * has_article + lexicon.way_for(name, is_up, t).adjective

    def typical(self) -> str:
        t, target, weights = self.voice.t.beside(__file__), self.target, self.model.fit.frame.fit_weights
        mean = self.model.remembered("mean", lambda: float(np.average(target.in_units(target.values), weights=weights)))
        amount = amounts.quantity(amounts.like(mean, self.voice.spread), target.name, t)
        is_daily = daily(self.voice, words := self.voice.subject()) != words
        return self._lopsided(mean) or t("daily_mean" if is_daily else "mean", mean=amount)

    def _lopsided(self, mean: float) -> str:
        """A mean says little of the usual case where most are zero, or a few are very large."""
        t, target, weights = self.voice.t.beside(__file__), self.target, self.model.fit.frame.fit_weights
        if target.possible_range != (0, np.inf) or not self.model.fit.is_searched:
            return ""
        zeros, median = float(np.average(target.in_units(target.values) == 0, weights=weights)), self.voice.quartiles[1]
        if zeros < MANY_ZEROS and mean < SKEWED * median:
            return ""
        # Two digits, so that the median is nobody's own value.
        sizes = (amounts.quantity(amounts.significant(each), target.name, t) for each in (mean, median))
        words = dict(zip(("mean", "median"), sizes, strict=True), target=self.label)
        key = "skewed" if zeros < MANY_ZEROS else "zeros" if median else "mostly_zeros"
        return t("ratios" if target.logged else key, share=amounts.percentages([zeros], t)[0], **words)

    def assumptions(self) -> list[str]:
        return [self.voice.t.beside(__file__)("numbered", target=self.label)] if self.voice.measure.steps else []

    def example(self, scenario: Scenario) -> str:
        voice = self.voice
        middle, *ends = voice.predictions(*scenario.predictions(scenario.typical)[:, 0])
        words = dict(zip(("low", "high"), amounts.span(*ends), strict=True), value=middle)
        owner = ("their " if are_people(voice) else "its ") * (
            are_named(voice) and not self.subject().startswith("the ")
        )
        return voice.t.beside(__file__)("example", subject=owner + self.subject() if owner else self.subject(), **words)

    def distribution(self) -> Figure | None:
        return histogram(self.voice)

    def for_script(self) -> dict[str, Any]:
        y, unit = self.target.in_units(self.target.values), self.voice.t.words(self.target.name).unit
        # A target that varies little around a large value, such as a latitude, needs more digits.
        digits = int(np.clip(3 + np.log10(1 + abs(y.mean()) / y.std()), 4, 15))
        data = {"digits": digits, "possible": [end if np.isfinite(end) else None for end in self.target.possible_range]}
        return data | ({"ceiling": 100} if unit in amounts.PERCENT_SIGNS and y.max() <= 100 else {})

    def error_note(self) -> str:
        return self.voice.t.beside(__file__)("logged_error", target=self.label) if self.target.logged else ""

    def predicted(self, *, held_out: bool) -> Figure | None:
        return residuals.predicted_figure(self.voice, held_out=held_out)

    def diagnostics(self) -> list[Block]:
        return residuals.diagnostics(self.voice)

    def coefficient_words(self, output: int) -> tuple[str, str]:
        t, is_logged = self.voice.t.beside(__file__), self.model.fit.family.link.name == "log"
        return t("coefficients", target=t("logged", target=self.label) if is_logged else self.axis()), t("differences")
