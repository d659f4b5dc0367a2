"""A frame and a response in the same rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray
from propcache import cached_property

from ..numerics.arrays import Rows
from ..numerics.limits import LIMITS
from .frame.frame import Frame
from .matrix.model_matrix import ModelMatrix
from .responses import Response
from .terms import Term


@dataclass(frozen=True, eq=False)
class Dataset:
    """Keeps the predictors and the response together as rows are chosen."""

    frame: Frame
    response: Response

    @property
    def y(self) -> NDArray[Any]:
        return self.response.values

    def take(self, rows: Rows, *, as_cases: bool = False) -> Dataset:
        """These rows, as `Frame.take` gives them."""
        frame = self.frame.take(rows, as_cases=as_cases)
        return Dataset(frame, self.response.take(rows, frame.weights))

    def sample(self, size: int) -> Dataset:
        """A seeded sample with one case in each row."""
        if self.frame.order is not None and self.frame.weights is None and size <= LIMITS.screened_rows:
            return self._first_drawn.take(slice(size))
        rows = self.frame.draw(size)
        return self if rows is None else self.take(rows, as_cases=True)

    @cached_property
    def _first_drawn(self) -> Dataset:
        """Every smaller sample is a part of it, and picking rows out of a long table is slow."""
        assert self.frame.order is not None
        return self.take(self.frame.order[: LIMITS.screened_rows], as_cases=True)

    def with_frame(self, **changes: Any) -> Dataset:
        """The same rows, with other values for some fields of the frame."""
        return Dataset(replace(self.frame, **changes), self.response)

    def matrix(self, terms: Sequence[Term], *, sampled_factor: bool = False, rough: bool = False) -> ModelMatrix:
        """The model matrix of these terms, ready for least squares if the response is a number."""
        right_side = self.y if self.y.dtype.kind == "f" else None
        return ModelMatrix(self.frame, terms, right_side, sampled_factor=sampled_factor, rough=rough)
