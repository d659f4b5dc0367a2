"""Loads scikit-learn in the preloading process. It is given arrays there, and loads a fifth sooner without pandas."""

import importlib
import sys

# An entry of None makes an import fail, as if the library were not installed.
sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
try:
    importlib.import_module("sklearn.linear_model")
finally:
    if sys.modules["pandas"] is None:
        del sys.modules["pandas"]
