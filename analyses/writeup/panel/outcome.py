"""What the what-if script needs to put a prediction into words."""

from pathlib import Path
from typing import Any

import numpy as np

from ...models.fits import Fit
from ...plotting.explainers import compact, script_words
from ...plotting.ranges import shown_range
from ..voice import Voice

TREND_ROOM = 10
SCRIPT_WORDS = str(Path(__file__).parent.with_name("what_if_script"))


def limits_for_script(fit: Fit) -> list[float | None]:
    """The scores at which predictions stop. The model sets them by the target's extremes, which for people are private.

    There the panel stops as far beyond the range that may be shown as that range is wide.
    """
    limits, frame = np.array(fit.family.limits), fit.frame
    if frame.people and np.isfinite(limits).any():
        low, high = shown_range(fit.data.y, True, frame.persons)
        room = ((high - low) or np.inf) * (TREND_ROOM if frame.timeline else 1)
        shown = [low - room, high + room] if fit.family.is_least_squares else [-np.inf, np.log(high + room)]
        limits = np.where(np.isfinite(limits) & ~np.isin(limits, fit.response.possible_range), shown, limits)
    return [compact(limit + np.log(fit.response.base)) if np.isfinite(limit) else None for limit in limits]


def outcome_for_script(voice: Voice) -> dict[str, Any]:
    words = voice.t.beside(SCRIPT_WORDS)
    return voice.kind.for_script() | {
        "outcome": voice.kind.predicted_axis(),
        "usualRanges": voice.model.fit.frame.people,
        "words": script_words(words, *words.catalog),
    }
