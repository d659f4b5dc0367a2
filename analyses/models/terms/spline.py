"""A smooth curve in a number: a natural cubic spline, whose simpler forms are its first columns."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from propcache import cached_property

from ...numerics.arrays import Floats
from ...numerics.limits import LIMITS
from ...numerics.ranks import Ranked
from ..frame.variables import Cases, Variable
from .term import Heading, Term

# Each set of knots lies between the earlier ones, so a curve gains detail by gaining columns.
KNOT_QUANTILES = [np.arange(1, parts, 2) / parts for parts in (2, 4, 8, 16, 32)]
ROWS_PER_KNOT = 12
# Knots that crowd together let a curve swing wildly in the gaps beside them.
KNOT_GAP = 0.02
TAIL_SHARE, TAIL_ROWS = 0.01, 10
# A column is skewed when its upper tail is this many times as long as its lower one.
SKEWED_RATIO = 2.3
# A curve goes on straight for this share of its span beyond its outer knots, and is flat from there.
OVERHANG = 0.1
CUBES = 4
"""How many pieces come before the cubes."""


@dataclass(frozen=True, eq=False)
class Spline(Term):
    """A natural cubic spline (Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 5.2).

    Within its limits the columns span the number itself, so the spline stands in for its straight line.
    """

    is_curve = True
    variable: str
    limits: tuple[float, float]
    compression: tuple[float, float] | None
    """For a skewed column, the start and unit of a scale that is even near the start and logarithmic far from it."""
    boundary: tuple[float, float]
    knots: Floats
    means: Floats
    rotation: Floats
    """Lower triangular. It makes the columns uncorrelated, with unit variance, in the training rows."""
    sizes: tuple[int, ...]
    """The widths at which a set of knots is complete."""

    @classmethod
    def learn(cls, variable: Variable) -> Spline | None:
        """The most detailed spline that the rows can bear, or None if the variable has too few values to bend."""
        values = np.sort(variable.values[: LIMITS.knot_rows])
        tail = min(max(TAIL_SHARE, TAIL_ROWS / len(values)), 0.1)
        ends = values[[int(tail * len(values)), -1 - int(tail * len(values))]]
        if not ((values > ends[0]) & (values < ends[1])).any():
            ends = np.array([values.min(), values.max()])
        inner = values[(values > ends[0]) & (values < ends[1])]
        if not len(inner):
            return None
        low, high = ends
        room = np.inf if variable.is_trend else OVERHANG * (high - low)
        compression = None if variable.is_trend else _compression(values, *ends)

        first, last = compress(ends, compression).tolist()
        gap = KNOT_GAP * (last - first)
        knots: list[float] = []
        sizes = [2] if compression else []
        for quantiles in KNOT_QUANTILES:
            if knots and (len(knots) + len(quantiles)) * ROWS_PER_KNOT > len(inner):
                break
            for knot in compress(inner[(quantiles * len(inner)).astype(int)], compression).tolist():
                if not knots or all(abs(knot - other) >= gap for other in (first, last, *knots)):
                    knots.append(knot)
            sizes.append(1 + bool(compression) + len(knots))
        raw = cls(variable.name, (low - room, high + room), compression, (first, last), np.array(knots), ends, ends, ())
        return raw._orthonormal(values, sizes)

    def _orthonormal(self, values: Floats, sizes: list[int]) -> Spline | None:
        columns = self._combinations(sizes[-1]) @ self._pieces(values, sizes[-1])
        means = columns.mean(axis=1)
        factor = np.asarray(np.linalg.qr((columns - means[:, None]).T / np.sqrt(len(values)), mode="r"))
        # A column with few distinct values has no room for all the knots.
        is_new = np.abs(factor.diagonal()) > 1e-7 * np.linalg.norm(factor, axis=0)[: len(factor)]
        width = len(is_new) if is_new.all() else int(is_new.argmin())
        if width < 2:
            return None
        factor = factor[:width, :width] * np.sign(factor.diagonal()[:width, None])
        usable = tuple(sorted({min(size, width) for size in sizes}))
        return replace(self, means=means[:width], rotation=np.tril(np.linalg.inv(factor).T), sizes=usable)

    def narrowed(self, width: int) -> Spline:
        """The same spline with its first columns only."""
        if width not in self._narrowed:
            sizes = tuple(size for size in self.sizes if size <= width)
            rotation = self.rotation[:width, :width]
            self._narrowed[width] = replace(self, means=self.means[:width], rotation=rotation, sizes=sizes)
        return self._narrowed[width]

    @cached_property
    def _narrowed(self) -> dict[int, Spline]:
        """A search knows the columns that it has encoded by their term."""
        return {}

    def at_most(self, width: int) -> Spline:
        """With as many whole sets of knots as fit in this width."""
        return self.narrowed(max((size for size in self.sizes if size <= width), default=1))

    @property
    def straight_column(self) -> int:
        """The column that brings the number itself into the span."""
        return int(self.compression is not None)

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def width(self) -> int:
        return len(self.means)

    @property
    def headings(self) -> list[Heading]:
        names = [f"curve({self.variable}){number + 1}" for number in range(self.width)]
        return [Heading(name, self.variables, is_plain=False) for name in names]

    def encode(self, cases: Cases) -> Floats:
        return self._from_pieces @ self._pieces(cases[self.variable], self.width)

    def encode_reusing(self, cases: Cases, known: dict[Term, Floats]) -> Floats:
        for other, columns in known.items():
            if isinstance(other, Spline) and other.knots is self.knots and other.width >= self.width:
                return columns[: self.width]
        known[self] = self.encode(cases)
        return known[self]

    @property
    def formula(self) -> dict[str, Floats | tuple[float, float] | None]:
        """All that `encode` uses, so that the what-if script can repeat it."""
        return {
            "limits": self.limits if np.isfinite(self.limits).all() else np.empty(0),
            "compression": self.compression,
            "boundary": self.boundary,
            "starts": self._starts(self.width),
            "fromPieces": self._from_pieces,
        }

    def _starts(self, width: int) -> Floats:
        """Where each truncated cube begins."""
        return np.concatenate([self.boundary[:1], self.knots[: max(width - 1 - self.straight_column, 0)]])

    def _pieces(self, values: Floats, width: int) -> Floats:
        """A constant, the place on the spline's scale, the number, the distance past the last knot, and the cubes."""
        (first, last), starts = self.boundary, self._starts(width)
        values = values.clip(*self.limits)
        places, pieces = compress(values, self.compression), np.empty((CUBES + len(starts), len(values)))
        origin = self.compression[0] if self.compression else first
        inside = places.clip(-np.inf, last)
        pieces[0], pieces[1], pieces[2], pieces[3] = 1, places - first, values - origin, places - inside
        cubes = np.subtract(inside, starts[:, None], out=pieces[CUBES:])
        cubes.clip(0, np.inf, out=cubes)
        cubes *= np.square(cubes)
        return pieces

    def _combinations(self, width: int) -> Floats:
        """The columns from the pieces. Cubes are combined to be straight before the first knot and after the last."""
        spans = self.boundary[1] - self._starts(width)
        lines = np.eye(CUBES + len(spans))[1 : 2 + self.straight_column]
        cubes = np.column_stack([np.zeros((len(spans), CUBES - 1)), 3 * spans, np.diag(1 / spans)])
        return np.vstack([lines, cubes[1:] - cubes[0]])[:width]

    @cached_property
    def _from_pieces(self) -> Floats:
        combinations = self._combinations(self.width)
        combinations[:, 0] -= self.means
        return self.rotation @ combinations


def _compression(values: Floats, low: float, high: float) -> tuple[float, float] | None:
    """The values are sorted."""
    median = Ranked(values).quantiles(0.5)
    if high - median <= SKEWED_RATIO * (median - low):
        return None
    return low, float(Ranked(values[values > low]).quantiles(0.1) - low)


def compress(values: Floats, compression: tuple[float, float] | None) -> Floats:
    """Put values on the scale on which a spline has its knots."""
    if compression is None:
        return values
    # This is arcsinh, in half of its time.
    scaled = (values - compression[0]) / compression[1]
    return np.asarray(np.copysign(np.log(np.abs(scaled) + np.sqrt(scaled * scaled + 1)), scaled))
