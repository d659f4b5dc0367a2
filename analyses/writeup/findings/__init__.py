"""The sentences that say what a model found."""

from .differences import difference_sentence
from .interactions import subgroup_name
from .ranking import findings

__all__ = ["difference_sentence", "findings", "subgroup_name"]
