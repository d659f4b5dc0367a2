"""The stepwise search: add the best term while the evidence is strong and the gain matters, then prune."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np
from msgspec import Struct
from scipy.special import chdtrc

from ...numerics.arrays import Floats, weighted
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..families import Family
from ..families.logistic import Logistic
from ..frame.frame import Frame
from ..frame.seasons import SEASONS
from ..terms import Number, Product, Spline, Term, main_effect, straight_terms
from .candidates import Candidate, Form, Key, Scoreboard, product_candidates, straight_factor
from .working_model import Growth, Start, WorkingModel

MIN_ROWS, ROWS_PER_COLUMN = 20, 4
# The chance that a straight, additive truth gains a curve, and again that it gains a product.
FALSE_ALARM = 0.02
# A term that is in the model already needs less evidence to gain detail, or to stay.
DETAIL_P_VALUE = 0.01
# Once the data have shown that they are not straight and additive, the robust test is only a guard against a few rows.
LATER_P_VALUE = 0.02
# A term must remove this share of the deviance or, where the model explains little, the second share of what it does.
MIN_GAIN, MIN_GAIN_OF_EXPLAINED = 0.005, 0.1
# Forms are ranked by their statistic, less this share of the Bayesian information criterion's penalty.
PENALTY = 0.45
# A term enters in its simplest form that has this share of its best form's merit. More detail must earn its place.
SIMPLER_SHARE = 0.4
MAX_PAIRS, MAX_ROUNDS, MAX_REFUSALS = 12, 4, 12
# The first round, which has no products, may use half of these.
MAX_ADDED_COLUMNS = 100
FORCED_WIDTH, COARSE_WIDTH = 5, 9
MAX_CLASS_PAIRS, MIN_CLASS_ROWS = 4, 30


@dataclass(frozen=True)
class Plan:
    """What the author asks of the search."""

    curves: tuple[str, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    """These and the `curves` are in the model whatever the evidence."""
    explore: bool = True
    """Whether other curves and products may be added. Seasons always may."""
    most_added: int = MAX_ADDED_COLUMNS


@dataclass(frozen=True)
class AddedTerm:
    """A term beyond the straight line, as the results list it."""

    kind: Literal["curve", "interaction", "season"]
    variables: list[str]
    gain: float | None
    """The share of the deviance that it removes, given the other terms."""
    forced: bool


class Found(Struct, frozen=True, eq=False):
    """The terms that a search ended with."""

    terms: dict[Key, Term]
    added: list[AddedTerm]
    model: WorkingModel | None = None
    """The fit with these terms. There is none for several classes, or if nothing was searched."""

    @property
    def in_order(self) -> list[Term]:
        """Main effects come before products, so that it is a product's column that goes if one is redundant."""
        return sorted(self.terms.values(), key=lambda term: len(term.variables))

    def guess_for(self, data: Dataset) -> Floats | None:
        """The linear predictors of its fit, if that was to these very rows and not to a sample of them."""
        return self.model.linear_predictor if self.model and self.model.data is data else None


def _by_key(frame: Frame) -> dict[Key, Term]:
    return {term.variables: term for term in straight_terms(frame.variables.values())}


def has_seasons(frame: Frame) -> bool:
    """Whether the frame offers a month, weekday or hour."""
    return any(variable.part in SEASONS for variable in frame.variables.values())


def search(data: Dataset, family: Family, plan: Plan) -> Found:
    """Find the terms that a sample of the rows bears out."""
    frame = data.frame
    if not (plan.explore or plan.curves or plan.interactions or has_seasons(frame)):
        return Found(_by_key(frame), [])
    data = data.sample(LIMITS.search_rows)
    bendable = [each for each in data.frame.variables.values() if each.can_bend and not each.private and not each.part]
    wanted = [variable for variable in bendable if plan.explore or variable.name in plan.curves]
    splines = {variable.name: spline for variable in wanted if (spline := Spline.learn(variable))}
    if data.response.outputs > 1:
        return _search_classes(data, plan, splines)
    return _Search(data, family, plan, splines).run()


def _search_classes(data: Dataset, plan: Plan, splines: dict[str, Spline]) -> Found:
    """Each large class against the commonest is a two-class model with the same terms. All that they find is kept."""
    counts = data.response.counts
    commonest, *others = np.argsort(-counts, kind="stable")[: 1 + MAX_CLASS_PAIRS]
    others = [code for code in others if counts[code] >= MIN_CLASS_ROWS] or others[:1]
    plan = replace(plan, most_added=plan.most_added // len(others))
    terms: dict[Key, Term] = {}
    added: dict[tuple[str, ...], AddedTerm] = {}
    for code in others:
        pair = data.take((data.y == commonest) | (data.y == code))
        response = replace(pair.response, values=(pair.y == code).astype(np.int8), classes=[[], []])
        found = _Search(replace(pair, response=response), Logistic(), plan, splines, FALSE_ALARM / len(others)).run()
        terms |= {key: term for key, term in found.terms.items() if key not in terms or term.width > terms[key].width}
        added |= {tuple(each.variables): replace(each, gain=None) for each in found.added}
    return Found(terms, list(added.values()))


def _rescaled(frame: Frame, known: dict[Term, Floats], term: Term) -> Floats:
    """Candidates are scored in single precision, where the product of two large amounts would overflow."""
    columns = term.encode_reusing(frame.cases, known)
    return np.asarray(columns / (columns.std() or 1) if isinstance(term, Number) else columns, np.float32)


def _standardized(frame: Frame, known: dict[Term, Floats], term: Term) -> Floats:
    """A curve's straight line comes first, so that its other columns are what the curve adds."""
    columns = term.encode_reusing(frame.cases, known)
    if isinstance(term, Spline):
        straight = np.clip(frame.cases[term.variable], *term.limits)
        columns = np.vstack([straight, np.delete(columns, term.straight_column, axis=0)])
    columns = columns - columns.mean(axis=1, keepdims=True)
    deviations = np.sqrt(np.square(columns).mean(axis=1, keepdims=True))
    scaled: Floats = columns / np.where(deviations > 0, deviations, 1)
    return scaled


def _is_bent(factor: Term) -> bool:
    """Whether it is no straight line. A spline's first column is one, unless its scale is compressed."""
    return isinstance(factor, Spline) and (factor.width > 1 or factor.compression is not None)


class _Search:
    def __init__(
        self, data: Dataset, family: Family, plan: Plan, splines: dict[str, Spline], false_alarm: float = FALSE_ALARM
    ) -> None:
        self.frame = frame = data.frame
        self.data, self.family, self.plan, self.splines, self.false_alarm = data, family, plan, splines, false_alarm
        known: dict[Term, Floats] = {}
        self.encode = cache(partial(_rescaled, frame, known))
        self.standardize = cache(partial(_standardized, frame, known))
        self.straight = _by_key(frame)
        self.terms = dict(self.straight)
        for name in plan.curves:
            if spline := splines.get(name):
                self.terms[(name,)] = spline.at_most(max(FORCED_WIDTH, spline.sizes[0]))
        for pair in plan.interactions:
            self.terms[(*sorted(pair), "")] = Product(*(straight_factor(frame.variables[name]) for name in pair))
        self.null_deviance = float(weighted(family.null_deviances(data.y), frame.prior_weights).sum())
        self.refused: set[tuple[Key, int]] = set()
        self.forced = {key for key, term in self.terms.items() if term is not self.straight.get(key)}

    def run(self) -> Found:
        model = self._fit(None)
        can_grow = self.frame.rows >= MIN_ROWS and self.frame.intercept and not self._is_perfect(model)
        for number in range(MAX_ROUNDS if can_grow else 0):
            # Curves go first, or products of columns that move together would stand in for them.
            candidates = self._main_candidates() + (self._product_candidates(model) if number else [])
            if self._grow(Growth(model), candidates):
                start = model.as_start
                del model  # Two of a wide table's matrices at once would set the peak of memory.
                model = self._fit(start)
            elif number:
                break
        while can_grow and self._prune(model):
            model = self._fit(model.as_start)
        return Found(self.terms, self._added(model), model)

    def _is_perfect(self, model: WorkingModel) -> bool:
        return model.deviance <= (1e-12 if self.family.has_dispersion else 0.02) * self.null_deviance

    def _fit(self, start: Start | None) -> WorkingModel:
        columns = {term: self.standardize(term) for term in self.terms.values()}
        return WorkingModel(self.data, self.family, columns, start)

    def _spans(self) -> dict[Key, slice]:
        """Where each term's columns lie in a fresh working model."""
        ends = np.cumsum([1, *(term.width for term in self.terms.values())]).tolist()
        return {key: slice(ends[index], ends[index + 1]) for index, key in enumerate(self.terms)}

    def _main_candidates(self) -> list[Candidate]:
        seasons = [each for each in self.frame.variables.values() if each.part in SEASONS]
        unused = [Candidate((each.name,), main_effect(each)) for each in seasons if (each.name,) not in self.terms]
        # In a large table, a column is offered its finest knots only once it has shown a curve.
        most = max(LIMITS.first_curve_cells // (self.frame.rows * len(self.splines) or 1), COARSE_WIDTH)
        return unused + [
            Candidate((name,), spline if self.terms[(name,)].is_curve else spline.at_most(most))
            for name, spline in self.splines.items()
        ]

    def _product_candidates(self, model: WorkingModel) -> list[Candidate]:
        groups, layout, variables = self.frame.groups, self.frame.layout, self.frame.variables
        # How a link varies among groups or blocks is its error.
        units = (groups and groups.column, layout and layout.blocks)
        spans = {key[0]: span for key, span in self._spans().items() if len(key) == 1 and key[0] not in units}
        names = [name for name in spans if variables[name].part != "gap" and not variables[name].private]
        losses = dict(zip(names, model.losses_without([spans[name] for name in names]), strict=True))
        ranked = sorted(names, key=lambda name: -losses[name])
        if self.plan.explore:
            return list(product_candidates(self.frame, self.terms, self.splines, ranked))
        forms = (product_candidates(self.frame, self.terms, {}, list(pair)) for pair in self.plan.interactions)
        return [candidate for each in forms for candidate in each]

    def _grow(self, model: Growth, candidates: list[Candidate]) -> bool:
        board, grew = Scoreboard(model, candidates, self.encode), False
        tried = Counter(len(key) == 2 for key in {candidate.key[:2] for candidate in candidates})
        while True:
            for form, needed in self._promising(model, board, tried)[:MAX_REFUSALS]:
                needed = LATER_P_VALUE if self._has_found_shape else needed
                if (addition := model.examine(form.columns, form.overlap)) and addition.test.p_value < needed:
                    self._add(form.candidate.key, form.candidate.term(len(form.columns)))
                    grew = True
                    model.add(addition)
                    board.account_for(addition.directions, addition.test.slopes)
                    break
                self.refused.add((form.candidate.key, len(form.columns)))
            else:
                return grew

    def _add(self, key: Key, term: Term) -> None:
        """A product on a compressed scale brings that scale's main effect, or it would bend the groups that lack it."""
        self.terms[key] = term
        for factor in term.factors:
            if _is_bent(factor) and not self.terms[factor.variables].is_curve:
                spline = self.splines[factor.variables[0]]
                self.terms[factor.variables] = spline.narrowed(spline.sizes[0])

    @property
    def _has_found_shape(self) -> bool:
        added = (key for key, term in self.terms.items() if term is not self.straight.get(key))
        return any(key not in self.forced and (len(key) > 1 or key in self.straight) for key in added)

    def _promising(self, model: Growth, board: Scoreboard, tried: Counter[bool]) -> list[tuple[Form, float]]:
        """The forms that pass the plain score test, the best first, with the p-value that the robust test needs."""
        pairs = {key[:2] for key in self.terms if len(key) > 1}
        has_room = len(pairs - {key[:2] for key in self.forced}) < MAX_PAIRS
        penalty, dispersion = PENALTY * np.log(self.frame.rows), model.dispersion
        added = model.size - 1 - sum(term.width for term in self.straight.values())
        budget = self.plan.most_added if tried[True] else self.plan.most_added / 2
        most = min(self.frame.rows / ROWS_PER_COLUMN - model.size, budget - added)
        passing: dict[Key, list[tuple[float, Form, float]]] = {}
        least = min(MIN_GAIN * model.deviance, MIN_GAIN_OF_EXPLAINED * self._explained(model))
        for form in board.forms(least, max(DETAIL_P_VALUE, self.false_alarm)):
            key, is_product = form.candidate.key, form.candidate.second is not None
            is_present = key[:2] in pairs if is_product else self.terms.get(key) is not self.straight.get(key)
            needed = DETAIL_P_VALUE if is_present else self.false_alarm / tried[is_product]
            is_allowed = (is_present or has_room or not is_product) and (key, len(form.columns)) not in self.refused
            if is_allowed and form.degrees <= most and form.p_value < needed:
                passing.setdefault(key, []).append((form.gain / dispersion - penalty * form.degrees, form, needed))
        ranked = sorted(passing.values(), key=lambda forms: -max(merit for merit, _, _ in forms))
        return [
            (form, needed)
            for forms in ranked
            for merit, form, needed in forms
            if merit >= SIMPLER_SHARE * max(merit for merit, _, _ in forms) > 0
        ]

    def _explained(self, model: Growth) -> float:
        """The working model of a log link has Pearson's deviance, which cannot be set against the null's."""
        is_comparable = self.family.is_least_squares or not self.family.has_dispersion
        return max(self.null_deviance - model.deviance, 0) if is_comparable else np.inf

    def _losses(self, model: WorkingModel) -> dict[Key, tuple[float, int]]:
        """For each added term, the deviance that going back to straight lines would cost, and the columns saved."""
        spans = {key: span for key, span in self._spans().items() if self.terms[key] is not self.straight.get(key)}
        spans |= {key: slice(span.start + 1, span.stop) for key, span in spans.items() if key in self.straight}
        losses = model.losses_without(list(spans.values()))
        return {key: (loss, span.stop - span.start) for (key, span), loss in zip(spans.items(), losses, strict=True)}

    def _prune(self, model: WorkingModel) -> bool:
        """Drop the weakest term, if later ones have made it needless."""
        factors = [factor for term in self.terms.values() if len(term.factors) > 1 for factor in term.factors]
        # A product needs its factors as main effects.
        needed = {each.variables for each in factors if _is_bent(each) or each.variables not in self.straight}
        p_values = {
            key: float(chdtrc(width, loss / model.dispersion))
            for key, (loss, width) in self._losses(model).items()
            if key not in self.forced | needed
        }
        weakest = max(p_values, key=lambda key: p_values[key], default=None)
        if weakest is None or p_values[weakest] < DETAIL_P_VALUE:
            return False
        if weakest in self.straight:
            self.terms[weakest] = self.straight[weakest]
        else:
            del self.terms[weakest]
        return True

    def _added(self, model: WorkingModel) -> list[AddedTerm]:
        losses: dict[Key, float] = {}
        for key, (loss, _) in self._losses(model).items():
            losses[key[:2]] = losses.get(key[:2], 0) + loss
        forced = {key[:2] for key in self.forced}
        return [
            AddedTerm(
                "interaction" if len(key) == 2 else "curve" if key in self.straight else "season",
                list(key),
                loss / (loss + model.deviance) if loss + model.deviance else None,
                key in forced,
            )
            for key, loss in sorted(losses.items(), key=lambda item: -item[1])
        ]
