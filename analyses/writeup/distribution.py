"""The figure of the target's distribution."""

import numpy as np

from kaiki import SMALLEST_GROUP, Figure, count_people
from kaiki.figures import MUTED, PALETTE, SMALL_SIZE, WIDTH, Axis, Chart, Sheet, line_height, text_width, wrap

from ..numerics.arrays import Integers
from ..numerics.ranks import Ranked
from ..plotting.bins import Bins, blurred_counts, make_bins
from . import amounts
from .cases import noun
from .figures.axes import number_axis
from .voice import Voice

BINS, MIN_CASES = 24, 4 * SMALLEST_GROUP
BAR_ROOM, LABEL_SHARE, SHARE_WIDTH = 8, 0.35, 40


def shown_classes(voice: Voice) -> list[bool]:
    """Whether enough people are in each class for a page to count them."""
    frame, target = voice.model.fit.frame, voice.target
    people = count_people(target.values, len(target.classes), frame.persons, frame.weights)
    return [not frame.people or count >= SMALLEST_GROUP for count in people]


def _can_draw(voice: Voice) -> bool:
    """A weighted survey is shown by the block `observed`."""
    return voice.model.rows_used >= MIN_CASES and voice.model.fit.frame.sampling_weights is None


def class_shares(voice: Voice) -> Figure | None:
    t = voice.t.beside(__file__)
    if not (_can_draw(voice) and all(shown_classes(voice))):
        return None
    target, names = t.label(voice.target.name), voice.kind.outcome_names
    caption = t("shares", target=target) if names == voice.class_names else t("two_shares", yes=names[1], no=names[0])
    return Figure(lambda: _draw_shares(voice), caption, t("alt", target=target))


def histogram(voice: Voice) -> Figure | None:
    t, target = voice.t.beside(__file__), voice.target
    if not _can_draw(voice):
        return None
    spread, words = voice.spread, {"target": t.label(target.name)}
    # Beside a long tail, the lower quartile of positive amounts would be rounded to nothing.
    texts = (amounts.like(each, min(spread, 10 * each) if each > 0 else spread) for each in voice.quartiles[::2])
    ends = [amounts.quantity(text, target.name, t) for text in texts]
    low, high = amounts.span(*ends)
    middle = t("middle", low=low, high=high) if ends[0] != ends[1] else ""
    caption = t.paragraph(t("caption", **words), middle, t("ends") if _has_open_ends(voice) else "")
    return Figure(lambda: _draw_histogram(voice), caption, t("alt", **words))


def _has_open_ends(voice: Voice) -> bool:
    """For people the end bars hold the extremes, unless each point of a short scale has its own bar."""
    if not voice.model.fit.frame.people:
        return False
    bins, values = voice.model.remembered("distribution", lambda: _binned(voice))[0], voice.target.values
    return not (bins.whole and bins.width == 1 and bins.count > np.ptp(values))


def _binned(voice: Voice) -> tuple[Bins, Integers]:
    frame, values = voice.model.fit.frame, voice.target.in_units(voice.target.values)
    weights = None if frame.weights is None else frame.weights.astype(np.int64)
    bins = make_bins(Ranked.of(values, weights, frame.persons), BINS, people=frame.people)
    if frame.people:
        return bins, blurred_counts(bins.index(values), bins.count, frame.persons, weights)
    return bins, count_people(bins.index(values), bins.count, None, weights)


def _draw_histogram(voice: Voice) -> Sheet:
    t, (bins, counts) = voice.t.beside(__file__), voice.model.remembered("distribution", lambda: _binned(voice))
    cases = noun(voice).capitalize() if t.language == "en" else t("count")
    axis = number_axis(t.axis(voice.target.name), bins.limits, whole=bins.whole)
    chart = Chart(axis, Axis(cases, (0, 1.08 * counts.max())), t.language, low=True)
    starts = bins.start + bins.width * (np.arange(bins.count) + 0.04)
    bars = [_bar(start, start + 0.92 * bins.width, 0, count) for start, count in zip(starts, counts, strict=True)]
    chart.fill(map(chart.place, bars), PALETTE[0], 0.6)
    return chart


def _draw_shares(voice: Voice) -> Sheet:
    """Each class has the colour that it has in the findings. Of two, only the event is drawn there."""
    t, shares = voice.t, voice.target.counts / voice.target.counts.sum()
    names = [wrap(name, LABEL_SHARE * WIDTH, SMALL_SIZE) for name in voice.kind.outcome_names]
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
