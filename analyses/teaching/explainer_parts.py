"""What the explainers share: code as it ran, and sentences for a script to fill."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from kaiki import Code, Translator

# The bounds keep out TOML's inf and nan.
Score = Annotated[float, Meta(ge=-1e15, le=1e15)]


def source_code(*functions: Callable[..., object], caption: str) -> Code:
    sources = [inspect.getsource(function).rstrip() for function in functions]
    return Code("\n\n\n".join(["import numpy as np", *sources]), caption=caption)


def script_words(t: Translator, *keys: str) -> dict[str, str]:
    """Sentences with their placeholders left open. The script fills them in one pass, so a value stays text."""
    return {key: t.catalog[key][t.language] for key in keys}


def compact(values: ArrayLike, digits: int = 12) -> Any:
    """Numbers as nested lists for JSON, without the digits that would only add weight to the page."""
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"), otypes=[float])(values).tolist()
