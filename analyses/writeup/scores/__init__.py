"""The words for each kind of held-out score."""

from .accuracy import Accuracy
from .errors import Errors
from .ordering import Ordering
from .scores import Scores

__all__ = ["Accuracy", "Errors", "Ordering", "Scores"]
