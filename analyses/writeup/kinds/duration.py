"""A target that is the time until an event, and is told by the chance that the event comes within a horizon."""

from collections.abc import Sequence

from kaiki import Block, format_number

from ...models.comparisons.comparison import Comparison
from ...models.responses import Durations
from ...roles.events import YES, Event, is_ending, says_event
from .. import amounts
from ..figures.survival import survival_blocks
from ..observed import MAX_GROUPS, groups_of
from ..scores import Ordering
from .kind import Kind

# A duration's unit, by a word of its heading.
UNITS = {"month": ("month", "月"), "day": ("day", "日"), "week": ("week", "週"), "year": ("year", "年")}


class Duration(Kind):
    target: Durations
    scored_by, ratio_note = Ordering, "hazard_note"

    @property
    def _event(self) -> Event:
        assert self.voice.measure.event
        return self.voice.measure.event

    def _event_name(self, *, in_full: bool = False) -> str:
        """The column's heading if that says it all, and otherwise the level too. A mere code is given only in full."""
        t, event = self.voice.t.beside(__file__), self._event
        if says_event(event.column) and all(YES.fullmatch(level.casefold()) for level in event.levels):
            return t("event_heading", column=t.label(event.column))
        levels = [t("quoted", level=t.level(event.column, level)) for level in event.levels]
        name = t("event_level", column=t.label(event.column), levels=levels)
        is_code = all(t.level(event.column, level).isdigit() for level in event.levels) and is_ending(event.column)
        # Among several endings, "the event" would be taken for whichever the reader has in mind.
        if not is_code or event.competing:
            return name
        return t("coded_event_in_full", name=name) if in_full else t("coded_event")

    def compared_subject(self) -> str:
        return self.topic

    def _horizon(self) -> tuple[str, bool]:
        """Its length, and whether the table gives that a unit."""
        t, name, time = self.voice.t.beside(__file__), self.target.name, self.target.horizon
        number = format_number(time, ",.6g")
        if t.words(name).unit:
            return amounts.quantity(number, name, t), True
        unit = next((unit for unit, marks in UNITS.items() if any(mark in name.casefold() for mark in marks)), None)
        return t(unit, number=number, n=2 - (time == 1)) if unit else number, bool(unit)

    def _say(self, key: str) -> str:
        t, (time, has_unit) = self.voice.t.beside(__file__), self._horizon()
        return t(key, event=self._event_name(), by=t("within" if has_unit else "by_bare", time=time, target=self.label))

    def subject(self, outcome: int = 0) -> str:
        return self._say("subject")

    def axis(self, outcome: int | None = 0) -> str:
        return self._say("axis")

    def assumptions(self) -> list[str]:
        t, running = self.voice.t.beside(__file__), self.model.rows_used - self.target.events
        competing = [t("assumed_competing", column=t.label(self._event.column))] if self._event.competing else []
        return [t("assumed", target=self.label, event=self._event_name(in_full=True), count=running), *competing]

    def advice(self) -> list[str]:
        t = self.voice.t.beside(__file__)
        words = {"column": t.option("event", self._event.column), "level": t.option("positive", ["LEVEL"])}
        undoing = t("not_event", option=t.option("event", False), **words)
        return [undoing, t("other_horizon", option=t.option("horizon", "N"))]

    def observed(self) -> Sequence[Block | None]:
        groups = groups_of(self.voice, MAX_GROUPS)
        return survival_blocks(self.voice, self.target, self._event_name(), self._horizon()[0], *groups)

    def ratio(self, comparison: Comparison) -> str:
        t, ratio, low, high = (
            self.voice.t.beside(__file__),
            comparison.ratio,
            comparison.ratio_low,
            comparison.ratio_high,
        )
        if not (ratio and low and high):
            return ""
        size, least, most = amounts.ratio_with_interval(ratio, low, high)
        return t("hazard_ratio", term=t("hazard_term"), ratio=size, low=least, high=most)
