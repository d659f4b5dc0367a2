"""A target that is a count for each unit of an exposure, or a share of trials."""

from collections.abc import Sequence
from typing import Any

from kaiki import Block, Figure

from ...models.responses import Response
from ...models.searched import SearchedModel
from ...numerics.arrays import Floats
from ...roles.exposures import Exposure
from ...roles.sizes import residents_in_unit
from .. import amounts, lexicon
from ..figures import residuals
from ..lexicon.plurals import is_plural
from ..observed import means_table
from ..panel.denominator import with_denominator
from ..per_resident import resident_label, spoken_count
from ..scores import Errors
from .kind import Kind


class Share(Kind):
    scored_by, has_example = Errors, False

    @property
    def exposure(self) -> Exposure:
        assert self.voice.measure.exposure
        return self.voice.measure.exposure

    @property
    def _form(self) -> str:
        return "pair" if self.exposure.is_failures else "share"

    def _say(self, key: str) -> str:
        t = self.voice.t.beside(__file__)
        return t(key, target=self.label, column=t.label(self.exposure.column), base=self._base())

    def _base(self) -> str:
        """In Japanese it follows the column's name, and must not run into Latin letters."""
        t = self.voice.t
        return " " * (t.language == "ja" and t.label(self.exposure.column)[-1].isascii()) + spoken_count(
            self.target.base, t
        )

    def subject(self, outcome: int = 0) -> str:
        return self.label if self.exposure.stored_per else self._say(f"subject_{self._form}")

    def axis(self, outcome: int | None = 0) -> str:
        return self.voice.t.axis(self.target.name) if self.exposure.stored_per else self._say(f"axis_{self._form}")

    def measured(self, outcome: int = 0) -> str:
        return self.axis() if any(sign in self.axis() for sign in amounts.PERCENT_SIGNS) else super().measured()

    @property
    def trials(self) -> Floats | None:
        return self.model.fit.frame.exposure

    def assumptions(self) -> list[str]:
        return [self._say(f"assumed_{'stored' if self.exposure.stored_per else self._form.removesuffix('_one')}")]

    def advice(self) -> list[str]:
        t = self.voice.t.beside(__file__)
        return [t("not_exposure", column=t.label(self.exposure.column), option=t.option("exposure", False))]

    def with_own_inputs(self, data: dict[str, Any]) -> dict[str, Any]:
        return with_denominator(data, self.voice, self.exposure)

    def error_note(self) -> str:
        return self.voice.t.beside(__file__)("weighted_error", target=self.measured())

    def observed(self) -> Sequence[Block | None]:
        return [means_table(self.voice)]

    def predicted(self, *, held_out: bool) -> Figure | None:
        return residuals.predicted_figure(self.voice, held_out=held_out)

    def diagnostics(self) -> list[Block]:
        return residuals.diagnostics(self.voice)


class Rate(Share):
    trials = None

    @staticmethod
    def is_counted(target: Response, language: str) -> bool:
        return language == "ja"

    def measured(self, outcome: int = 0) -> str:
        return self.axis()

    @property
    def _form(self) -> str:
        return "rate_one" if self.target.base == 1 else "rate"

    @property
    def _residents(self) -> float | None:
        """How many the rate is told for, if the exposure is a population."""
        assert isinstance(self.model, SearchedModel)
        unit = None if self.exposure.stored_per else residents_in_unit(self.model.table, self.exposure.column)
        return unit and unit * self.target.base

    def subject(self, outcome: int = 0) -> str:
        if residents := self._residents:
            return resident_label(self.voice.t, self.target.name, residents, in_prose=True)
        return super().subject()

    def brief_subject(self, outcome: int = 0) -> str:
        if not self._residents:
            return self.subject()
        t = self.voice.t.beside(__file__)
        return lexicon.phrase("rates", self.label, t) or t("per_resident", target=self.label)

    @property
    def topic(self) -> str:
        return self.brief_subject() if self._residents else self.label

    def axis(self, outcome: int | None = 0) -> str:
        residents = self._residents
        return resident_label(self.voice.t, self.target.name, residents) if residents else super().axis()

    def predicate(self, is_up: bool) -> str:
        if not self._residents:
            return ""
        if name := lexicon.phrase("rates", self.label, self.voice.t):
            return f"have {'higher' if is_up else 'lower'} {name.removeprefix('the ')}s"
        return f"have {'more' if is_up else 'fewer'} {self.brief_subject()}" if is_plural(self.label) else ""

    def in_full(self, amount: str) -> str:
        t, residents = self.voice.t.beside(__file__), self._residents
        counted = f"{amount} {self.label}" if t.language == "en" and is_plural(self.label) else amount
        return t("in_full", amount=counted, number=spoken_count(residents, t)) if residents else amount

    def _overall(self, value: str) -> str:
        if not self._residents:
            return super()._overall(value)
        t = self.voice.t.beside(__file__)
        name = lexicon.phrase("rates", self.label, t)
        return t("overall_named" if name else "overall", value=value, subject=self.subject(), name=name)

    def assumptions(self) -> list[str]:
        """Where the other counts are divided too, one sentence says so for all."""
        return [] if self._residents and self.voice.measure.per_resident else super().assumptions()

    def for_script(self) -> dict[str, Any]:
        return {"digits": 4, "possible": [0, None], "isRate": True}
