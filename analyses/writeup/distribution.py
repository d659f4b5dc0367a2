"""The target by itself: its typical value for the lead, and the figure of its distribution."""

import numpy as np

from kaiki import SMALLEST_GROUP, Figure, count_people
from kaiki.figures import MUTED, PALETTE, SMALL_SIZE, WIDTH, Axis, Chart, Sheet, line_height, text_width, wrap

from ..models.responses import Classes, Numbers
from ..numerics.arrays import Floats
from ..numerics.ranks import Ranked
from ..plotting.bins import blurred_counts, make_bins
from . import amounts, targets
from .cases import counted
from .figures.axes import number_axis
from .voice import Voice

BINS, MIN_CASES = 24, 4 * SMALLEST_GROUP
BAR_ROOM, LABEL_SHARE, SHARE_WIDTH = 8, 0.35, 40


def typical(voice: Voice) -> str:
    """The mean, or how many cases the event or the commonest class has."""
    t, target, frame = voice.t.beside(__file__), voice.target, voice.model.fit.frame
    if said := targets.lopsided(voice):
        return t.paragraph(*said)
    if type(target) is Numbers:
        values = target.in_units(target.values)
        number = amounts.like(float(np.average(values, weights=frame.fit_weights)), float(values.std()))
        return t("mean", mean=amounts.quantity(number, target.name, t), **voice.subject())
    if not _is_plain(voice):
        overall = target.means_by(np.zeros(frame.rows, np.intp), frame.fit_weights)[target.main_outcome, 0]
        return t("overall", value=voice.predictions(overall)[0], **voice.subject(target.main_outcome))
    code = 1 if len(target.classes) == 2 else int(target.counts.argmax())
    if not _shown_classes(voice)[code]:
        return ""
    count, words = int(target.counts[code]), {"target": t.label(target.name), "event": voice.class_name(code)}
    key = "commonest" if len(target.classes) > 2 else "share_yes" if voice.is_yes else "share"
    return t(
        key, cases=counted(voice, count), count=count, share=amounts.percentages([count / frame.size], t)[0], **words
    )


def _is_plain(voice: Voice) -> bool:
    """Rates, scales, durations and weighted surveys are shown by the block `observed`."""
    return type(voice.target) in (Numbers, Classes) and voice.model.fit.frame.sampling_weights is None


def _shown_classes(voice: Voice) -> list[bool]:
    frame, target = voice.model.fit.frame, voice.target
    people = count_people(target.values, len(target.classes), frame.persons, frame.weights)
    return [not frame.people or count >= SMALLEST_GROUP for count in people]


def distribution_figure(voice: Voice) -> Figure | None:
    t, target = voice.t.beside(__file__), voice.target
    words = {"target": t.label(target.name)}
    if voice.model.rows_used < MIN_CASES or not _is_plain(voice):
        return None
    if target.classes:
        is_safe = all(_shown_classes(voice))
        return Figure(lambda: _draw_shares(voice), t("shares", **words), t("alt", **words)) if is_safe else None
    values, frame = target.in_units(target.values), voice.model.fit.frame
    quartiles = voice.model.remembered(
        "quartiles", lambda: np.quantile(values, [0.25, 0.75], weights=frame.weights, method="inverted_cdf")
    )
    ends = [amounts.quantity(amounts.like(each, float(values.std())), target.name, t) for each in quartiles]
    low, high = amounts.span(*ends)
    middle = t("middle", low=low, high=high) if ends[0] != ends[1] else ""
    caption = t.paragraph(t("caption", **words), middle, t("ends") if frame.people else "")
    return Figure(lambda: _draw_histogram(voice, values), caption, t("alt", **words))


def _draw_histogram(voice: Voice, values: Floats) -> Sheet:
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    weights = None if frame.weights is None else frame.weights.astype(np.int64)
    bins = make_bins(Ranked.of(values, weights, frame.persons), BINS, people=frame.people)
    cells = bins.index(values)
    if frame.people:
        counts = blurred_counts(cells, bins.count, frame.persons, weights)
    else:
        counts = count_people(cells, bins.count, None, weights)
    axis = number_axis(t.axis(voice.target.name), bins.limits, whole=bins.whole)
    chart = Chart(axis, Axis(t("count"), (0, 1.08 * counts.max())), t.language, low=True)
    starts = bins.start + bins.width * (np.arange(bins.count) + 0.04)
    bars = [_bar(start, start + 0.92 * bins.width, 0, count) for start, count in zip(starts, counts, strict=True)]
    chart.fill(map(chart.place, bars), PALETTE[0], 0.6)
    return chart


def _draw_shares(voice: Voice) -> Sheet:
    """Each class has the colour that it has in the findings. Of two, only the event is drawn there."""
    t, shares = voice.t, voice.target.counts / voice.target.counts.sum()
    names = [wrap(voice.class_name(code), LABEL_SHARE * WIDTH, SMALL_SIZE) for code in range(len(shares))]
    left = 8 + max(text_width(line, SMALL_SIZE) for lines in names for line in lines)
    height = BAR_ROOM + max(map(len, names)) * line_height(SMALL_SIZE)
    sheet = Sheet(WIDTH, height * len(shares))
    for code, (lines, share) in enumerate(zip(names, shares, strict=True)):
        middle, right = (code + 0.5) * height, left + share / shares.max() * (WIDTH - left - SHARE_WIDTH)
        colour = PALETTE[code % len(PALETTE)] if len(shares) > 2 else (MUTED, PALETTE[0])[code]
        sheet.text(left - 6, middle, lines, size=SMALL_SIZE, align="right")
        sheet.fill([_bar(left, right, middle - 6, middle + 6)], colour, 0.6)
        sheet.text(right + 4, middle, amounts.percentages([share], t), size=SMALL_SIZE, align="left")
    return sheet


def _bar(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]
