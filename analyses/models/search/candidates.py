"""The terms that a search may add, and the score test of all of them at once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, pairwise

import numpy as np
from msgspec import Struct
from propcache import cached_property
from scipy.special import chdtrc

from ...numerics.arrays import Floats, Integers
from ...numerics.limits import LIMITS
from ..frame.frame import Frame
from ..frame.variables import Variable
from ..terms import Levels, Number, Product, Spline, Term, main_effect
from .working_model import NEW_SHARE, Growth, WorkingModel

Key = tuple[str, ...]
"""A variable's name, for its main effect. For a product, both names and which of them bend."""

MAX_PAIRED_VARIABLES = 14
ROWS_PER_PRODUCT_COLUMN, MAX_PRODUCT_COLUMNS = 25, 160
MIN_LEVEL_ROWS = 15
COLUMNS_PER_GAIN = 4
# In a small table a call to numpy costs more than its arithmetic, so candidates are padded to a few widths.
PADDED_ROWS = 1500
# The columns that a curve may bring into a product with another number.
SURFACE_WIDTHS, ROWS_PER_SURFACE_COLUMN = (5, 9), 60
FEW_LEVELS, GROUP_CURVE_WIDTH = 6, 17
SURFACE_ROWS = 2000
ROWS_PER_GROUP_COLUMN = 25
# A sum of squares that no gain comes near.
OUT_OF_REACH = 1e300


class Candidate(Struct, frozen=True, eq=False, dict=True):
    """A term whose first columns are its simpler forms."""

    key: Key
    first: Term
    second: Term | None = None
    straight_too: bool = False
    """Whether the first column of a spline is worth trying alone."""

    @cached_property
    def width(self) -> int:
        return self.first.width * (self.second.width if self.second else 1)

    @cached_property
    def widths(self) -> list[int]:
        if not isinstance(self.first, Spline):
            return [self.width]
        sizes = [1] * self.straight_too + list(self.first.sizes)
        return [size * self.width // self.first.width for size in sizes]

    def term(self, width: int) -> Term:
        first = self.first
        if isinstance(first, Spline):
            first = first.narrowed(width * first.width // self.width)
        return Product(first, self.second) if self.second else first


class Form(Struct, frozen=True, eq=False):
    """A candidate's first columns, weighted, with the deviance that they would remove."""

    candidate: Candidate
    columns: Floats
    overlap: Floats
    """Their products with the basis of the model, as it was fitted."""
    gain: float
    degrees: int
    p_value: float


def straight_factor(variable: Variable) -> Term:
    """The variable as a factor of a product."""
    return main_effect(variable) if variable.levels else Number(variable.name, variable.mean)


def product_candidates(
    frame: Frame, terms: Mapping[Key, Term], splines: Mapping[str, Spline], ranked: list[str]
) -> Iterator[Candidate]:
    """For each pair of the `ranked` variables, their product with neither, either or both of their curves."""
    names, variables, cells = ranked[:MAX_PAIRED_VARIABLES], frame.variables, 0
    curves = {name: term for name in names if isinstance(term := terms[(name,)], Spline)}
    straight = {name: _simplest_factor(variables[name], curves.get(name), splines.get(name)) for name in names}
    widest = min(frame.rows // ROWS_PER_PRODUCT_COLUMN, MAX_PRODUCT_COLUMNS)
    present = {key[:2] for key in terms}
    has_room = frame.rows * len(names) ** 2 * SURFACE_WIDTHS[1] <= LIMITS.candidate_cells
    for indexes in sorted(combinations(range(len(names)), 2), key=lambda pair: (pair[0] + 1) * (pair[1] + 1)):
        pair = sorted(names[index] for index in indexes)
        # In a large table only a pair that is in the model gets full detail, or the first would crowd out the rest.
        detail = frame.rows // ROWS_PER_SURFACE_COLUMN if has_room or tuple(pair) in present else 0
        surface_width = min(max(detail, SURFACE_WIDTHS[0]), SURFACE_WIDTHS[1])
        bent = [name for name in pair if name in curves and not variables[name].is_trend]
        forms = [] if bent else [Candidate((*pair, ""), straight[pair[0]], straight[pair[1]])]
        for name in bent:
            other = pair[1 - pair.index(name)]
            # A few groups can each have a curve in full detail.
            is_few = not variables[other].can_bend and straight[other].width <= FEW_LEVELS
            most = max(detail, GROUP_CURVE_WIDTH) if is_few else surface_width if straight[other].width == 1 else 1
            if not variables[other].can_bend:
                most = min(most, _smallest_group(variables[other]) // ROWS_PER_GROUP_COLUMN)
            most = min(most, widest // max(straight[other].width, 1))
            forms.append(Candidate((*pair, name), curves[name].at_most(most), straight[other], name == bent[0]))
        if len(bent) == 2 and frame.rows >= SURFACE_ROWS:
            first, second = (curves[name].at_most(surface_width) for name in pair)
            forms.append(Candidate((*pair, *pair), first, second))
        for form in forms:
            if (
                0 < form.width <= max(widest, 1)
                and form.widths
                and cells + form.width * frame.rows <= LIMITS.candidate_cells
            ):
                cells += form.width * frame.rows
                yield form


def _smallest_group(variable: Variable) -> int:
    counts = variable.counts if variable.levels else np.unique_counts(variable.values).counts
    counts = counts[counts > 0]
    return int(counts[counts >= min(MIN_LEVEL_ROWS, counts.max())].min())


def _simplest_factor(variable: Variable, curve: Spline | None, unused: Spline | None) -> Term:
    if variable.levels:
        # A small level shares the reference's slope.
        coded = tuple(code for code in variable.coded if variable.counts[code] >= MIN_LEVEL_ROWS)
        return Levels(variable.name, variable.levels, coded)
    if not curve and unused and unused.compression:
        # A long tail would let a few rows decide the product.
        curve = unused
    return curve.narrowed(1) if curve else straight_factor(variable)


class Scoreboard:
    """The gain of every form of every candidate, kept up to date as the model grows."""

    def __init__(self, growth: Growth, candidates: list[Candidate], encode: Callable[[Term], Floats]) -> None:
        self.growth, model = growth, growth.model
        by_width: dict[int, list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            padded = 1 << (candidate.width - 1).bit_length()
            by_width[padded if model.rows < PADDED_ROWS else candidate.width].append(candidate)
        shapes = [(len(members), max(each.width for each in members)) for members in by_width.values()]
        self.ends = np.cumsum([count * width for count, width in shapes], dtype=int)
        # The stacks lie in one matrix, because one large product is much faster than many small ones.
        # Single precision halves that time again, and is enough to pick the forms that are then examined.
        self.columns = np.zeros((self.ends[-1] if shapes else 0, model.rows), np.float32)
        self.stacks = [
            _Stack(model, members, encode, columns.reshape(*shape, -1))
            for members, shape, columns in zip(by_width.values(), shapes, self._by_stack(self.columns), strict=True)
        ]
        self.overlaps = self.account_for(growth.basis, np.zeros(len(growth.basis)))

    def _by_stack(self, matrix: Floats) -> list[Floats]:
        return [matrix[start:stop] for start, stop in pairwise([0, *self.ends.tolist()])]

    def forms(self, least_gain: float, most_p_value: float) -> Iterator[Form]:
        """Those that gain `least_gain` for each few columns, and pass. A candidate's simpler forms come first."""
        for stack, overlap in zip(self.stacks, self.overlaps, strict=True):
            gains, degrees = stack.score()
            is_large = stack.is_form & (gains >= least_gain * np.maximum(degrees / COLUMNS_PER_GAIN, 1))
            indexes, lasts = np.nonzero(is_large)
            if not len(indexes):
                continue
            gains, degrees = gains[is_large], degrees[is_large]
            p_values = chdtrc(degrees, gains / self.growth.dispersion)
            for form in np.flatnonzero(p_values < most_p_value).tolist():
                candidate, own = stack.candidates[indexes[form]], (indexes[form], slice(lasts[form] + 1))
                yield Form(
                    candidate,
                    stack.columns[own],
                    overlap[own],
                    float(gains[form]),
                    int(degrees[form]),
                    float(p_values[form]),
                )

    def account_for(self, directions: Floats, slopes: Floats) -> list[Floats]:
        """The model has gained these directions, with these slopes. Returns each stack's products with them."""
        products = np.dot(self.columns, np.asarray(directions, np.float32).T)
        parts = zip(self.stacks, self._by_stack(products), strict=True)
        overlaps = [part.reshape(*stack.is_form.shape, -1) for stack, part in parts]
        for stack, overlap in zip(self.stacks, overlaps, strict=True):
            stack.account_for(overlap, slopes)
        return overlaps


class _Stack:
    """Candidates of about one width, which numpy can score together."""

    def __init__(
        self, model: WorkingModel, candidates: list[Candidate], encode: Callable[[Term], Floats], room: Floats
    ) -> None:
        self.candidates, self.columns = candidates, room
        self.is_form = np.zeros(self.columns.shape[:2], dtype=bool)
        roots = model.roots.astype(np.float32)
        for columns, is_form, candidate in zip(self.columns, self.is_form, candidates, strict=True):
            for width in candidate.widths:
                is_form[width - 1] = True
            first = encode(candidate.first)
            second = encode(candidate.second) * roots if candidate.second else roots[None]
            np.multiply(first[:, None], second, out=columns[: candidate.width].reshape(len(first), len(second), -1))
        # The residuals come last among the columns, so that one factor gives both the lengths and the gains.
        # Only the lower triangle is read.
        count, width = room.shape[:2]
        self.products = np.full((count, width + 1, width + 1), OUT_OF_REACH)
        self.products[:, :-1, :-1] = self.columns @ self.columns.transpose(0, 2, 1)
        self.products[:, -1, :-1] = self.columns @ model.residuals.astype(np.float32)
        self.lengths = np.maximum(self.products.diagonal(axis1=1, axis2=2)[:, :-1], 1e-8 * model.roots @ model.roots)
        self.jitter = np.zeros_like(self.products)
        self.jitter[:, range(width), range(width)] = NEW_SHARE / 10 * self.lengths

    def account_for(self, overlap: Floats, slopes: Floats) -> None:
        self.products[:, :-1, :-1] -= overlap @ overlap.transpose(0, 2, 1)
        self.products[:, -1, :-1] -= overlap @ slopes

    def score(self) -> tuple[Floats, Integers]:
        """For each candidate and each number of its first columns, the gain and how many of them are new."""
        try:
            factors = np.linalg.cholesky(self.products + self.jitter)
        except np.linalg.LinAlgError:
            # Rounding has left less than nothing of a column that the model already spans.
            values, vectors = np.linalg.eigh(self.products[:, :-1, :-1])
            self.products[:, :-1, :-1] = (vectors * np.maximum(values, 0)[:, None]) @ vectors.transpose(0, 2, 1)
            factors = np.linalg.cholesky(self.products + self.jitter)
        is_new = np.square(factors.diagonal(axis1=1, axis2=2)[:, :-1]) > NEW_SHARE * self.lengths
        return (factors[:, -1, :-1] ** 2 * is_new).cumsum(axis=1), is_new.cumsum(axis=1)
