"""A target that is one of several classes."""

from typing import Any

from propcache import cached_property

from kaiki import Block, Figure

from .. import amounts, lexicon
from ..cases import are_people, counted
from ..distribution import class_shares, shown_classes
from ..figures import classes
from ..figures.threshold import threshold_figure
from ..prose import is_question
from ..scores import Accuracy
from ..scores.accuracy import confusion
from .kind import Kind

CLASSES_DRAWN = 6


class Classified(Kind):
    """Any target whose predictions are the chances of classes."""

    scored_by = Accuracy

    def for_script(self) -> dict[str, Any]:
        return {"classes": self.voice.class_names, "classesDrawn": CLASSES_DRAWN}

    def confusion(self) -> Block | None:
        return confusion(self.voice, self.scores.metrics)

    def threshold(self) -> Figure | None:
        return threshold_figure(self.voice, self.scores.metrics)

    def diagnostics(self) -> list[Block]:
        return classes.diagnostics(self.voice, self.scores.metrics)

    def coefficient_words(self, output: int) -> tuple[str, str]:
        t, names = self.voice.t.beside(__file__), self.voice.class_names
        key = "coefficients_ridge" if self.model.fit.method == "ridge" else "coefficients"
        return t(key, event=names[output + 1], reference=names[0]), t("odds_ratios")

    def coefficient_axis(self) -> tuple[list[str], str]:
        t, (reference, *others) = self.voice.t.beside(__file__), self.voice.class_names
        if len(others) == 1:
            return [""], t("log_odds_of_event", target=self.label, event=others[0])
        return [t("against", event=other, reference=reference) for other in others], t("log_odds")


class Category(Classified):
    @property
    def _is_binary(self) -> bool:
        return len(self.target.classes) == 2

    @property
    def _is_yes(self) -> bool:
        """Whether the event is simply that the target's heading applies. Beside a 2, a 1 is a code."""
        is_yes = self._is_binary and lexicon.says("yes", self.voice.class_name(1)) and self.target.classes[0] != ["2"]
        return is_yes and not lexicon.says("neutral", self.label)

    @cached_property
    def _verbs(self) -> list[str]:
        """Such as "leaving" and "left", if the event is a familiar one."""
        name = self.label if self._is_yes else self.voice.class_name(1)
        is_side = lexicon.says("side", name) and lexicon.says("side", self.voice.class_name(0))
        return lexicon.phrase("events", name, self.voice.t).split("|") if self._is_binary and not is_side else [""]

    def _say(self, key: str, outcome: int, **values: object) -> str:
        t, event = self.voice.t.beside(__file__), self.voice.class_name(1 if self._is_binary else outcome)
        form = (
            "answer"
            if is_question(self.label, t)
            else "verb"
            if any(self._verbs)
            else "yes"
            if self._is_yes
            else "class"
        )
        words = {"target": self.label, "event": event, "doing": self._verbs[0], "did": self._verbs[any(self._verbs)]}
        return t(f"{key}_{form}", **words, **values)

    def subject(self, outcome: int = 0) -> str:
        return self._say("subject", outcome)

    @property
    def topic(self) -> str:
        """Its chance, if its name alone would be no noun."""
        return self.subject() if self._is_yes or any(self._verbs) else self.label

    def axis(self, outcome: int | None = 0) -> str:
        return self.voice.t.beside(__file__)("probability") if outcome is None else self._say("axis", outcome)

    @property
    def outcome_names(self) -> list[str]:
        """A yes and a no say little, where "left" and "stayed" will do."""
        return self._verbs[2:0:-1] if self._is_yes and any(self._verbs) else super().outcome_names

    def predicate(self, is_up: bool) -> str:
        return likely_to(self._verbs[-1], is_up)

    def members(self, code: int, cases: str) -> str:
        if code and any(self._verbs) and are_people(self.voice):
            return self.voice.t.beside(__file__)("members_who", cases=cases, did=self._verbs[1])
        return self._say("members", code, cases=cases) if self._is_binary and code else super().members(code, cases)

    def typical(self) -> str:
        """How many cases the event or the commonest class has."""
        t, frame, code = (
            self.voice.t.beside(__file__),
            self.model.fit.frame,
            self._is_binary or self.target.main_outcome,
        )
        if frame.sampling_weights is not None:
            return super().typical()
        if not shown_classes(self.voice)[code]:
            return ""
        count = int(self.target.counts[int(code)])
        words = {"cases": counted(self.voice, count), "count": count}
        words["share"] = amounts.percentages([count / frame.size], t)[0]
        if self._is_binary:
            return self._say("share", code, **words)
        return t("commonest", target=self.label, event=self.voice.class_name(code), **words)

    def distribution(self) -> Figure | None:
        return class_shares(self.voice)

    def what_if_caption(self) -> str:
        t = self.voice.t.beside(__file__)
        return super().what_if_caption() if self._is_binary else t("what_if", target=self.label)


def likely_to(verb: str, is_up: bool) -> str:
    return verb and f"are {'more' if is_up else 'less'} likely to {verb}"
