"""The input that turns a predicted rate or share into the target's own units, as `kaiki predict` gives them."""

from typing import Any

import numpy as np

from ...models.counts_ahead import has_whole_counts, row_spread
from ...plotting.explainers import compact
from ...roles.exposures import Exposure
from ..voice import Voice

STOPS, REACH, LARGEST = 41, 10, 1e100


def with_denominator(data: dict[str, Any], voice: Voice, exposure: Exposure) -> dict[str, Any]:
    """The script's data with one more input, if a new case can have a denominator."""
    model, fit, t = voice.model, voice.model.fit, voice.t
    if exposure.is_failures or "interval" not in data:
        return data
    typical = compact(np.median(np.asarray(fit.frame.exposure)), 1)
    stops = np.geomspace(typical / REACH, typical * REACH, STOPS)
    stops = np.unique(compact(np.maximum(stops.round(), 1) if exposure.is_trials else stops, 2)).tolist()
    control = {"kind": "number", "label": t.axis(exposure.column), "folded": False, "positive": True}
    control |= {"typical": typical, "low": 0, "high": LARGEST, "stops": stops}
    denominator = {
        "input": len(data["inputs"]),
        "target": t.axis(model.target),
        "base": fit.response.base,
        "per": exposure.stored_per,
        "isWhole": not exposure.stored_per and has_whole_counts(fit),
        "spread": compact(row_spread(fit), 8),
    }
    return data | {"inputs": [*data["inputs"], control], "denominator": denominator}
