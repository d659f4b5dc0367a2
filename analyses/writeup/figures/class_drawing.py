"""Draw a classifier's calibration, and the regions that it gives to each class."""

import itertools
from collections.abc import Sequence

import numpy as np

from kaiki import figures
from kaiki.figures import INK, MUTED, PALETTE, SMALL_SIZE, Axis, Chart, Key

from ...models.responses.class_metrics import CalibrationGroup
from ...numerics.arrays import Floats, Integers
from ...numerics.intervals import Z_95
from ...plotting.cloud_drawing import point_look
from ...plotting.ranges import Limits, padded

NAME_WIDTH, NAME_MARGIN, NAME_PLACES = 110, 4, 14


def draw_calibration(
    groups: Sequence[CalibrationGroup], titles: tuple[str, str], names: tuple[str, str], language: str
) -> Chart:
    """`names` are the legend's words for the diagonal and the points."""
    predicted, observed, rows = np.array([(group.predicted, group.observed, group.rows) for group in groups]).T
    # Wilson's interval, which stays within 0 and 1 and has a width even when no row or every row is an event.
    middle = (rows * observed + Z_95**2 / 2) / (rows + Z_95**2)
    reach = Z_95 * np.sqrt(rows * observed * (1 - observed) + Z_95**2 / 4) / (rows + Z_95**2)
    lowest, highest = min(predicted.min(), (middle - reach).min()), max(predicted.max(), (middle + reach).max())
    limits = padded(100 * lowest if lowest > 0.4 else 0, 100 * highest if highest < 0.6 else 100, 0.03)
    keys = [Key(names[1], PALETTE[0]), Key(names[0], INK, "--")]
    chart = Chart(Axis(titles[0], limits), Axis(titles[1], limits), language, keys=keys, square=True)
    chart.curve(np.column_stack([limits, limits]), INK, 0.9, dashed=True)
    low, centre, high = (
        chart.place(100 * np.column_stack([predicted, share])) for share in (middle - reach, observed, middle + reach)
    )
    chart.lines(np.stack([low, high], axis=1), PALETTE[0], 1)
    chart.marks(centre, PALETTE[0], 6)
    return chart


def draw_regions(
    points: Floats,
    codes: Integers,
    estimates: Floats,
    ranges: Sequence[Limits],
    titles: Sequence[str],
    classes: Sequence[str],
    boundary: str,
    language: str,
) -> Chart:
    looks = [figures.group_style(index) for index in range(len(classes))]
    keys = [*(Key(name, *look) for name, look in zip(classes, looks, strict=True)), Key(boundary, INK, "-")]
    x, y = (Axis(title, padded(*limits, 0.08)) for title, limits in zip(titles, ranges, strict=True))
    chart = Chart(x, y, language, keys=keys, square=True)
    low, high = np.transpose([x.limits, y.limits])
    frame = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
    # The first class has no coefficients of its own, and a model may have no intercept.
    weights = np.pad(estimates, ((1, 0), (3 - estimates.shape[1], 0)))
    places = chart.place(np.clip(points, low, high))
    edges = []
    for index, (colour, _) in enumerate(looks):
        if len(region := chart.place(decision_region(weights, index, frame))) > 2:
            chart.fill([region], colour, 0.13)
            edges += [edge for edge in itertools.pairwise([*region, region[0]]) if not _on_frame(np.array(edge), chart)]
            _name_region(chart, region, classes[index], places)
    chart.lines(edges, INK, 1)
    size, opacity = point_look(max(len(places), 1))
    # The smallest class goes on top.
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        colour, marker = looks[code]
        chart.marks(places[codes == code], colour, size + 0.6, marker=marker, opacity=min(opacity + 0.2, 1))
    return chart


def decision_region(weights: Floats, index: int, frame: Floats) -> Floats:
    """The corners of the part of a polygon where one class's score, intercept + slopes . point, is the highest."""
    corners = frame
    for lead in weights[index] - weights:
        margins = lead[0] + corners @ lead[1:]
        kept = []
        for here, margin, there, later in zip(
            corners, margins, np.roll(corners, -1, 0), np.roll(margins, -1), strict=True
        ):
            if margin >= 0:
                kept.append(here)
            if (margin >= 0) != (later >= 0):
                kept.append(here + (there - here) * margin / (margin - later))
        corners = np.reshape(kept, (-1, 2))
    return corners


def _on_frame(edge: Floats, chart: Chart) -> bool:
    return any(np.allclose(edge[:, side % 2], place, atol=0.01) for side, place in enumerate(chart.box))


def _name_region(chart: Chart, region: Floats, name: str, points: Floats) -> None:
    """Write the class where its region is emptiest. A sliver with no room is left to the legend."""
    lines = figures.wrap(name, NAME_WIDTH, SMALL_SIZE)
    width = max(figures.text_width(line, SMALL_SIZE) for line in lines)
    half = np.array([width, len(lines) * figures.line_height(SMALL_SIZE)]) / 2 + NAME_MARGIN
    spans = np.linspace(region.min(axis=0) + half, region.max(axis=0) - half, NAME_PLACES)
    centres = np.array(list(itertools.product(*spans.T)))
    for start, end in itertools.pairwise([*region, region[0]]):
        inward = np.array([end[1] - start[1], start[0] - end[0]])
        centres = centres[(centres - start) @ inward >= half @ np.abs(inward) - 1e-6]
    if len(centres):
        obstacles = points if len(points) else region
        clearance = (np.abs(centres[:, None] - obstacles) - half).max(axis=2).min(axis=1)
        x, y = centres[clearance.argmax()]
        chart.text(x, y, lines, size=SMALL_SIZE, colour=MUTED)
