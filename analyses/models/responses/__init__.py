"""The kinds of target. Each knows its values and outcomes, and how predictions of it are judged."""

from .classes import Classes
from .durations import Durations
from .numbers import Numbers
from .ordered import Ordered
from .rates import Rates, Shares
from .response import Metrics, Response

__all__ = ["Classes", "Durations", "Metrics", "Numbers", "Ordered", "Rates", "Response", "Shares"]
