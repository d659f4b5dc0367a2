"""A target that is one step of an ordered scale, and is told by the share of its upper answers."""

from collections.abc import Sequence

import numpy as np
from propcache import cached_property

from kaiki import Block, join

from ...models.responses import Ordered
from .. import lexicon
from ..figures.steps import steps_figure
from ..observed import MAX_TABULATED, groups_of
from ..prose import is_question
from .category import Classified, likely_to


class Scale(Classified):
    target: Ordered

    @cached_property
    def _group(self) -> str:
        """What those who give the upper answers are called, if all of these say the same thing."""
        t = self.voice.t
        names = {lexicon.phrase("stances", t.level(self.target.name, each), t) for each in self.target.classes[1]}
        return names.pop() if len(names) == 1 else ""

    def _say(self, key: str, **values: object) -> str:
        t = self.voice.t.beside(__file__)
        words = {"target": self.label, "event": self.voice.class_name(1), "group": self._group}
        return t(key + "_named" * bool(self._group), **words, **values)

    def subject(self, outcome: int = 0) -> str:
        return self._say("subject")

    def brief_subject(self, outcome: int = 0) -> str:
        """A scale such as satisfaction is itself higher where its upper answers are more common."""
        t = self.voice.t
        kind = lexicon.kind_of(self.target.name, t)
        return self.label if kind and kind.way == "high" and not is_question(self.label, t) else self.subject()

    def axis(self, outcome: int | None = 0) -> str:
        return self._say("axis")

    def predicate(self, is_up: bool) -> str:
        return likely_to(self._group.removeprefix("who ").replace("are ", "be "), is_up)

    @property
    def outcome_names(self) -> list[str]:
        adjective = self._group.partition("who are ")[2]
        return [f"not {adjective}", adjective] if adjective else super().outcome_names

    def _overall(self, value: str) -> str:
        t = self.voice.t.beside(__file__)
        answers = [t("quoted", level=t.level(self.target.name, each)) for each in self.target.classes[1]]
        state = self._group.removeprefix("who are ").replace("who agree", "agreeing")
        return self._say("overall", value=value, state=state, answers=join(t("or"), answers))

    def observed(self) -> Sequence[Block | None]:
        heading, groups = groups_of(self.voice, MAX_TABULATED)
        # With a group left out, the answers of all would give its answers away.
        if heading and (everyone := np.logical_or.reduce(list(groups.values()))).all():
            groups = {self.voice.t.beside(__file__)("all"): everyone} | groups
        return [steps_figure(self.voice, self.target, heading, groups)]
