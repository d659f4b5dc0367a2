"""How the rows depend on one another. Each kind is one file, and gives both the covariance and the folds."""

from ..dataset import Dataset
from ..frame.frame import Frame
from .blocked import Blocked
from .clustered import Clustered
from .dependence import Dependence
from .independent import Independent, hc3
from .serial import Serial

__all__ = ["Dependence", "dependence_of", "hc3", "with_folds"]

DEPENDENCES: tuple[type[Dependence], ...] = (Clustered, Serial, Blocked, Independent)


def dependence_of(frame: Frame) -> Dependence:
    """The first kind that applies to the frame."""
    return next(kind(frame) for kind in DEPENDENCES if kind.applies_to(frame))


def with_folds(data: Dataset) -> Dataset:
    """Split the rows so that those held out are new in the way that future rows would be."""
    splits = (kind(data.frame).split(data.response.strata) for kind in DEPENDENCES if kind.applies_to(data.frame))
    return data.with_frame(split=next(filter(None, splits)))
