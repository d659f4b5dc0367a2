"""Sentences and numbers on their way to an explainer's script."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kaiki import Translator


def script_words(t: Translator, *keys: str) -> dict[str, str]:
    """Sentences with their placeholders left open. The script fills them in one pass, so a value stays text."""
    return {key: t.catalog[key][t.language] for key in keys}


def compact(values: ArrayLike, digits: int = 12) -> Any:
    """Numbers as nested lists for JSON, without the digits that would only add weight to the page."""
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"), otypes=[float])(values).tolist()
