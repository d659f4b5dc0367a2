"""The kinds of target. Each knows its values and outcomes, and how predictions of it are judged."""

from .classes import Classes
from .numbers import Numbers
from .response import Metrics, Response

__all__ = ["Classes", "Metrics", "Numbers", "Response"]
