"""Kaplan-Meier curves of a duration, with each group's median and its numbers at risk."""

from collections.abc import Mapping

import numpy as np
from propcache import cached_property

from kaiki import SMALLEST_GROUP, Block, Cell, Figure, Table, format_number
from kaiki.figures import MUTED, Axis, Chart, Key, group_style

from ...models.frame.frame import Frame
from ...models.responses import Durations
from ...models.responses.survival import KaplanMeier
from ...numerics.arrays import Floats, Mask, weighted
from ..voice import Voice

GRID_POINTS, PEOPLE_GRID_POINTS = 300, 40
MAX_TICKS = 4


class Course:
    """What a page may show of one group. For people, no figure rests on fewer than five of them."""

    def __init__(self, target: Durations, frame: Frame, rows: Mask) -> None:
        self.times, self.happened, self.people = target.times[rows], target.happened[rows], frame.people
        self.counts = weighted(np.ones(frame.rows), frame.weights)[rows]
        self.persons = None if frame.persons is None else frame.persons[rows]
        self.weights = None if frame.fit_weights is None else frame.fit_weights[rows]

    @cached_property
    def curve(self) -> KaplanMeier:
        return KaplanMeier.of(self.times, self.happened, self.weights)

    def has_enough(self, chosen: Mask) -> bool:
        holders = self.counts @ chosen if self.persons is None else len(np.unique(self.persons[chosen]))
        return bool(holders >= (SMALLEST_GROUP if self.people else 1))

    def count(self, chosen: Mask) -> int | None:
        return int(self.counts @ chosen) if self.has_enough(chosen) or not chosen.any() else None

    @property
    def median(self) -> float | None:
        median = self.curve.median
        if median is None or not self.people:
            return median
        return float(f"{median:.2g}") if self.has_enough(self.times >= median) else None

    def share_by(self, time: float) -> float | None:
        is_shown = self.has_enough(self.times >= time) and self.count(self.happened & (self.times <= time)) is not None
        return float(self.curve.share_by(time)) if is_shown else None

    def points(self, end: float) -> Floats:
        """The corners of its line: the steps themselves or, for people, points that several events lie between."""
        if not self.people:
            last, times = min(end, self.times.max()), self.curve.times
            times = times[times <= last] if len(times) <= GRID_POINTS else np.linspace(0, last, GRID_POINTS)
            shares = np.append(0, self.curve.share_by(times))
            return np.column_stack([np.repeat([0, *times], 2)[1:], np.repeat(shares, 2)[:-1]])
        shown = [0.0]
        for time in np.linspace(0, end, PEOPLE_GRID_POINTS + 1)[1:]:
            new_events = self.happened & (self.times > shown[-1]) & (self.times <= time)
            shown += [time] * (self.has_enough(self.times >= time) and self.has_enough(new_events))
        return np.column_stack([shown, [0, *self.curve.share_by(np.array(shown[1:]))]])


def survival_blocks(
    voice: Voice, target: Durations, event: str, horizon: str, heading: str, groups: Mapping[str, Mask]
) -> list[Block]:
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    found = voice.model.remembered("courses", lambda: [Course(target, frame, rows) for rows in groups.values()])
    courses, (end, ticks) = dict(zip(groups, found, strict=True)), _axis_of_time(target, frame.people)
    words = {"target": t.label(target.name), "column": heading, "event": event}
    coarse = t("coarse", rows=SMALLEST_GROUP) if frame.people else ""
    x = Axis(t.axis(target.name), (0, end), ticks=[(tick, format_number(tick, ",.6g")) for tick in ticks])
    figure = Figure(
        lambda: _draw(courses, x, t("axis", **words), target.horizon, t.language),
        t.paragraph(t("caption_by" if heading else "caption", **words), coarse),
        t("alt", **words),
        t("hint", time=horizon),
    )
    rows: list[list[Cell]] = [
        [
            name,
            each.count(each.times >= 0),
            each.count(each.happened),
            each.median,
            each.share_by(target.horizon),
            *(each.count(each.times >= tick) for tick in ticks[1:]),
        ]
        for name, each in courses.items()
    ]
    header = [heading, t("cases"), t("events"), t("median"), t("by_horizon", time=horizon)]
    header += [t("at_risk", time=label) for _, label in x.ticks[1:]]
    note = t.paragraph(t("note", **words), t("withheld", rows=SMALLEST_GROUP) if frame.people else "")
    return [figure, Table(t("table", **words), header, rows, {3: ",.6g", 4: ".1%"}, note)]


def _axis_of_time(target: Durations, people: bool) -> tuple[float, Floats]:
    """Where it ends, and a few round times from zero that go with the horizon."""
    longest = np.sort(target.times)[-min(SMALLEST_GROUP, len(target.times)) if people else -1]
    end, horizon = max(float(f"{longest:.2g}"), target.horizon), target.horizon
    step = horizon / 2 if end < 2 * horizon else horizon * (end // horizon // (MAX_TICKS + 1) + 1)
    return end, step * np.arange(end // step + 1)


def _draw(courses: Mapping[str, Course], x: Axis, title: str, horizon: float, language: str) -> Chart:
    lines = [course.points(x.limits[1]) for course in courses.values()]
    top = 1.05 * max(0.01, *(line[-1, 1] for line in lines))
    keys = [Key(name, *group_style(index)) for index, name in enumerate(courses)] * (len(courses) > 1)
    chart = Chart(x, Axis(title, (0, top), percent=True), language, keys=keys)
    chart.curve([(horizon, 0), (horizon, top)], MUTED, 0.8, dashed=True)
    for index, line in enumerate(lines):
        colour, marker = group_style(index)
        chart.curve(line, colour, 1.6)
        if keys:
            chart.marks(chart.place(line[:: -max(1, len(line) // 4)]), colour, 5, marker=marker)
    return chart
