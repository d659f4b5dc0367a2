"""What a page may say. The title, the opening, the findings, their plots and the results all come from these claims."""

from .claim import Claim, Claimed
from .page import with_claims

__all__ = ["Claim", "Claimed", "with_claims"]
