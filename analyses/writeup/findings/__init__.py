"""The sentences that say what a model found."""

from .claims import claim_sentences, question, twins_of
from .headings import claim_heading
from .interactions import subgroup_name
from .ranking import finding_blocks, holds_any_alike, how_compared, told
from .rest import hint, no_difference, with_direction
from .sizes import sizeable

__all__ = [
    "claim_heading",
    "claim_sentences",
    "finding_blocks",
    "hint",
    "holds_any_alike",
    "how_compared",
    "no_difference",
    "question",
    "sizeable",
    "subgroup_name",
    "told",
    "twins_of",
    "with_direction",
]
