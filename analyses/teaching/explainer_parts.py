"""Code as it ran, and the scores that the lessons take as options."""

import inspect
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from kaiki import Code

# The bounds keep out TOML's inf and nan.
Score = Annotated[float, Meta(ge=-1e15, le=1e15)]
IMPORTS = {"np.": "import numpy as np", "ArrayLike": "from numpy.typing import ArrayLike"}


def source_code(*functions: Callable[..., object], caption: str) -> Code:
    """With the imports that it needs to run when it is copied."""
    sources = [inspect.getsource(function).rstrip() for function in functions]
    imports = "\n".join(line for name, line in IMPORTS.items() if any(name in source for source in sources))
    return Code("\n\n\n".join(filter(None, [imports, *sources])), caption=caption)
