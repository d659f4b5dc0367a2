"""What the what-if script needs to put a prediction into words."""

from pathlib import Path
from typing import Any

import numpy as np

from ...models.fits import Fit
from ...plotting.explainers import compact, script_words
from ...plotting.ranges import shown_range
from ..amounts import PERCENT_SIGNS
from ..voice import Voice

CLASSES_DRAWN, TREND_ROOM = 6, 10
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
    target, words = voice.target, voice.t.beside(SCRIPT_WORDS)
    data: dict[str, Any] = {
        "outcome": voice.axis(None if len(target.classes) > 2 else 0),
        "usualRanges": voice.model.fit.frame.people,
        "words": script_words(words, *words.catalog),
    }
    if target.classes:
        return data | {
            "classes": list(map(voice.class_name, range(len(target.classes)))),
            "classesDrawn": CLASSES_DRAWN,
        }
    if target.is_share:
        return data | {"classes": ["", data["outcome"]]}
    if voice.model.fit.frame.exposure is not None:
        return data | {"digits": 4, "possible": [0, None], "isRate": True}
    y = target.in_units(target.values)
    # A target that varies little around a large value, such as a latitude, needs more digits.
    data["digits"] = int(np.clip(3 + np.log10(1 + abs(y.mean()) / y.std()), 4, 15))
    data["possible"] = [end if np.isfinite(end) else None for end in target.possible_range]
    return data | ({"ceiling": 100} if voice.t.words(target.name).unit in PERCENT_SIGNS and y.max() <= 100 else {})
