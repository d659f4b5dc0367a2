"""A curve, told by its shape and by the predictions at its ends and turns."""

from ...models.comparisons.association import Association
from ..directions import growing, moving
from ..traits import at
from ..voice import Voice
from .differences import gap_interval

PEAKS_NAMED = 3


def corners(voice: Voice, association: Association) -> tuple[list[str], list[float]]:
    """Where each rise or fall starts and ends, and the prediction there."""
    variable, legs = voice.variable(association.variable), association.legs
    places = [voice.point(variable, float(value or 0)) for value in (legs[0].start, *(leg.end for leg in legs))]
    return places, [legs[0].before, *(leg.after for leg in legs)]


def curve_sentences(voice: Voice, association: Association) -> str:
    t, variable, first = voice.t.beside(__file__), voice.variable(association.variable), association.legs[0]
    places, heights = corners(voice, association)
    values = voice.predictions(*heights)
    words = moving(voice, first.outcome, first.estimate > 0) | growing(voice, variable)
    words |= {"start": places[0], "end": places[-1], "before": values[0], "after": values[-1]}
    words |= {"at_start": at(voice, variable, places[0])}
    # A trend is told in the past tense, and by dates alone.
    prefix, direction = "trend_" if variable.is_trend else "", "up" if first.estimate > 0 else "down"
    if association.shape == "waves":
        order = sorted(range(len(heights)), key=lambda index: -heights[index])
        # A high point at either end of the range is no peak. With three legs or more, one always lies inside.
        inner = [index for index in order if 0 < index < len(order) - 1 and heights[index] > heights[index - 1]]
        peaks = sorted(inner[:PEAKS_NAMED])
        words |= {"highest": values[order[0]], "top": places[order[0]]} | moving(voice, first.outcome, True)
        words |= {"lowest": values[order[-1]], "bottom": places[order[-1]]}
        key = "waves" if order[0] in inner else "ripples"
        return t(f"{prefix}{key}", peaks=[places[index] for index in peaks], **words)
    if association.shape == "levels_off" and association.profile:
        # The curve is read only as far as most rows reach, and the few beyond may do anything.
        words["last"] = voice.model_point(variable, association.profile.values[-1])
    if association.shape == "turns":
        words |= {"turn": places[1], "turning": values[1]}
        return t.paragraph(t(f"{prefix}turns_{direction}", **words), t(f"{prefix}three_values", **words))
    return t.paragraph(
        t(f"{prefix}{association.shape}", **words),
        t(f"{prefix}two_values", interval=gap_interval(voice, first), **words),
    )
