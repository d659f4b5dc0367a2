"""What an analysis declares to the engine: its options, its private fields, and that it does not apply."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from .blocks import Block
from .data import Data
from .messages import Translator

INTERNAL = "kaiki_internal"


class Options(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The base of an analysis's `Options`. Its fields are the keys that post.toml accepts."""


class NotApplicable(Exception):
    """Raised by `compute` when the table does not suit the analysis. The page shows the reason in its place.

    `reason` is the key of a sentence, which `details` fill. It is one of the analysis's own sentences, or one beside
    the module `source`. `values` go into the results. `advice` takes the `t` of those sentences, and words
    what the author can do.
    """

    def __init__(
        self,
        reason: str,
        details: Mapping[str, object] | None = None,
        *,
        values: Mapping[str, object] | None = None,
        source: str | None = None,
        advice: Callable[[Translator], str] | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason, self.details, self.values, self.source = reason, details or {}, values or {}, source
        self.advice = advice


@dataclasses.dataclass(frozen=True)
class Source:
    """Another analysis of the post, as `compute` gets it for each name in `results_from`."""

    result: Any
    """What its `compute` returned, or the NotApplicable that it raised."""
    present: Callable[[Translator], Mapping[str, Block | Sequence[Block]]]
    """Gives its blocks in the language of a `t`."""
    data: Data


def internal(default: Any = dataclasses.MISSING) -> Any:
    """Marks a field of a result that `present` needs and that must stay out of the results file."""
    return dataclasses.field(default=default, metadata={INTERNAL: True}, repr=False)
