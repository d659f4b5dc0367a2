"""The families. Each is one file, with its sentences beside it, and `options.FAMILIES` lists them."""

from importlib import import_module

from ..responses import Response
from .family import Family, Solution

__all__ = ["Family", "Solution", "family_for"]


def family_for(name: str, response: Response) -> Family:
    """The family of this name, set up for the response. It refuses one that it cannot model."""
    kind: type[Family] = getattr(import_module(f"{__name__}.{name}"), name.title())
    return kind.for_response(response)
