"""What every kind of target can say of itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from kaiki import Block, Figure

from ...models.comparisons.comparison import Comparison
from ...models.responses import Response
from ...numerics.arrays import Floats
from ..cases import are_people
from ..scores import Scores
from ..voice import Voice

if TYPE_CHECKING:
    from ..scenario import Scenario


class Kind(ABC):
    scored_by: type[Scores]
    ratio_note = "ratio_note"
    """The sentence of the table of comparisons that says what their ratios are."""

    has_example = True
    """Whether a made-up case has all that a prediction needs."""

    def __init__(self, voice: Voice) -> None:
        self.voice, self.model, self.target = voice, voice.model, voice.target
        self.label, self.scores = voice.t.label(self.target.name), self.scored_by(voice)

    @staticmethod
    def is_counted(target: Response, language: str) -> bool:
        """Whether its figures take a counter, as 3件 does, where its heading suggests one."""
        return False

    @abstractmethod
    def subject(self, outcome: int = 0) -> str:
        """What is predicted, in a sentence."""

    def brief_subject(self, outcome: int = 0) -> str:
        """The same in a heading."""
        return self.subject(outcome)

    def compared_subject(self) -> str:
        """What an opening says is compared, just before it gives the figures."""
        return self.brief_subject()

    @property
    def topic(self) -> str:
        """What the page is about."""
        return self.label

    @abstractmethod
    def axis(self, outcome: int | None = 0) -> str:
        """The subject with its unit. With no `outcome`, the figure shows several."""

    def measured(self, outcome: int = 0) -> str:
        """The heading of values that have been multiplied by the voice's `scale`. By default they are in percent."""
        return self.voice.t.beside(__file__)("in_percent", name=self.axis(outcome))

    @property
    def trials(self) -> Floats | None:
        """How many cases each row stands for, if it is a group of trials."""
        return None

    def predicted_axis(self) -> str:
        """For a figure that has predictions alone."""
        return self.axis(None if self.target.outputs > 1 else 0)

    def typical(self) -> str:
        """The opening's sentence on the target by itself."""
        frame, outcome = self.model.fit.frame, self.target.main_outcome
        overall = self.target.means_by(np.zeros(frame.rows, np.intp), frame.fit_weights)[outcome, 0]
        return self._overall(self.voice.predictions(overall)[0])

    def _overall(self, value: str) -> str:
        return self.voice.t.beside(__file__)("overall", value=value, **self.voice.subject(self.target.main_outcome))

    def assumptions(self) -> list[str]:
        """The opening's sentences on what the target was taken to be."""
        return []

    def advice(self) -> list[str]:
        """For the author: the options that undo those assumptions."""
        t = self.voice.t.beside(__file__)
        return [t("not_scale", option=t.option("model", "logistic"))] if self.voice.measure.steps else []

    def distribution(self) -> Figure | None:
        return None

    def observed(self) -> Sequence[Block | None]:
        """What the table shows of it, where a distribution will not do."""
        return []

    def predicate(self, is_up: bool) -> str:
        """What English says of cases that have more or less of it, such as "cost more", if it has a way."""
        return ""

    def in_full(self, amount: str) -> str:
        """An amount in a sentence whose subject does not say what it is out of."""
        return amount

    @property
    def outcome_names(self) -> list[str]:
        """Its classes, where nothing near them says what they are classes of."""
        return self.voice.class_names

    def members(self, code: int, cases: str) -> str:
        """So many `cases` of one class."""
        return self.voice.t.beside(__file__)("members", cases=cases, event=self.outcome_names[code])

    def ratio(self, comparison: Comparison) -> str:
        """The sentence that follows a clear difference between two chances."""
        return ""

    def example(self, scenario: "Scenario") -> str:
        """The end of the worked example: what is predicted for the typical case. By default it is a chance."""
        t, chances = self.voice.t.beside(__file__), self.model.fit.predict(scenario.typical).values[:, 0]
        outcome, verb = int(chances.argmax()), self.predicate(True).partition("likely to ")[2]
        words = {"value": self.voice.predictions(chances[outcome])[0], "verb": verb, **self.voice.subject(outcome)}
        return t("example_verb" if verb and are_people(self.voice) else "example", **words)

    def what_if_caption(self) -> str:
        return self.voice.t.beside(__file__)("what_if", subject=self.subject())

    def for_script(self) -> dict[str, Any]:
        """What the what-if script needs to show a prediction. By default it is one share."""
        return {"classes": ["", self.axis()]}

    def with_own_inputs(self, data: dict[str, Any]) -> dict[str, Any]:
        """The script's data with what a reader sets besides the predictors."""
        return data

    def error_note(self) -> str:
        """What the table of held-out errors must say of their scale."""
        return ""

    def confusion(self) -> Block | None:
        """The predicted classes against the observed ones."""
        return None

    def threshold(self) -> Figure | None:
        """What each threshold for a class would catch and miss."""
        return None

    def predicted(self, *, held_out: bool) -> Figure | None:
        """Predictions against what was observed."""
        return None

    def diagnostics(self) -> list[Block]:
        return []

    def coefficient_words(self, output: int) -> tuple[str, str]:
        """The caption of a table of coefficients, and the note on what a plain one means."""
        t = self.voice.t.beside(__file__)
        return t(f"coefficients_{self.model.fit.family.link.name}", target=self.label), t("log_ratios")

    def coefficient_axis(self) -> tuple[list[str], str]:
        """The heading of each output in the figure of coefficients, and the title of its axis."""
        t, key = self.voice.t.beside(__file__), "difference_logged" if self.target.logged else "difference"
        return [""], t(key, target=t.axis(self.target.name))
