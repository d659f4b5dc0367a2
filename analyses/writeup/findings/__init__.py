"""The sentences that say what a model found."""

from .claims import claim_sentences
from .interactions import subgroup_name
from .ranking import claim_blocks, findings

__all__ = ["claim_blocks", "claim_sentences", "findings", "subgroup_name"]
