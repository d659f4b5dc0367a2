"""Choosing between the straight line and what the search finds, by how each predicts held-out rows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...numerics.arrays import Floats
from ...numerics.limits import LIMITS
from ...numerics.parallel import in_parallel
from ...roles.headings import is_logarithm
from ..dataset import Dataset
from ..dependence import with_folds
from ..families import Family
from ..families.poisson import Poisson
from ..fits import Predictor
from ..terms import Term, straight_terms
from ..validation import TYPICAL_COLUMNS, HeldOut, Learner, cross_validate_afresh, folds_of
from .stepwise import AddedTerm, Found, Plan, has_seasons, search

# Where the target varies by less than this share of its mean, a log link is all but straight.
MIN_VARIATION = 0.15
# The log link must cut the squared error by this share, or for counts must not add more than this.
LINK_MARGIN = 0.02
# The share of rows that may be wild, the error that they may add, and the lead on the rest in standard errors.
OUTLIER_SHARE, OUTLIER_COST, CLEAR_LEAD = 0.005, 1.15, 4
OVERSHOOT, FORECAST_OVERSHOOT = 0.05, 10


@dataclass(frozen=True, eq=False)
class Choice:
    """A family and its terms, with how they did on held-out rows."""

    family: Family
    terms: list[Term]
    added: list[AddedTerm]
    held_out: HeldOut | None = None
    """None if the model is the straight line and learns nothing in a fold, so that the usual validation will do."""
    straight: HeldOut | None = None
    """The straight line on the same rows, if the model is anything else."""
    guess: Floats | None = None
    """The search's own linear predictors, if it saw every row."""
    search_rejected: bool = False
    """Whether the search found something that did not help on held-out rows."""
    rejected_curves: tuple[str, ...] = ()


def choose_model(data: Dataset, straight: Family, asked: Family | None, plan: Plan) -> Choice:
    """Search for terms, and keep them if they help. `asked` is the family that the author chose, if any."""
    frame, straight = data.frame, _within_possible(straight, data)
    asked = asked and _within_possible(asked, data)
    plain = Choice(straight, straight_terms(frame.variables.values()), [])
    room = straight.most_columns(frame.rows) - 1 - sum(term.width for term in plain.terms)
    plan = replace(plan, most_added=min(plan.most_added, room))
    family, found = _search_families(data, straight, asked, plan)
    if family == straight and not found.added and not frame.gaps:
        return plain
    width = sum(term.width for term in found.terms.values())
    size = max(LIMITS.search_rows, min(LIMITS.validation_rows, LIMITS.validation_cells // width))
    sample = with_folds(data.sample(size))
    validate = partial(cross_validate_afresh, sample, folds_of(sample))
    line = Learner(straight, partial(_learn_line, straight))

    def learners(found: Found, plan: Plan) -> list[Learner]:
        """Empty if all that was found is the straight line."""
        tamed = _tamed(family, data) if any(not term.forced for term in found.added) or family != straight else family
        is_line = family == straight and not found.added
        return [] if is_line else [Learner(tamed, partial(_learn_by_search, family, tamed, plan))]

    def as_choice(found: Found, own: list[HeldOut]) -> Choice:
        return (
            Choice(own[0].family, found.in_order, found.added, own[0], plain.held_out, found.guess_for(data))
            if own
            else plain
        )

    # Where exploring found nothing, what it finds in a fold says nothing about the model in hand.
    was_explored = any(not term.forced and term.kind != "season" for term in found.added)
    *of_found, of_line = validate([*learners(found, replace(plan, explore=was_explored)), line])
    plain = replace(plain, held_out=of_line)
    best = as_choice(found, of_found)
    is_required = asked not in (None, straight) or plan.curves or plan.interactions
    choices = [best]
    if was_explored and (is_required or has_seasons(frame) or frame.timeline or _loss(best) >= _loss(plain)):
        unexplored = replace(plan, explore=False)
        required = search(data, family, unexplored)
        choices.insert(0, as_choice(required, validate(learners(required, unexplored))))
    allowance = 1 + LINK_MARGIN / 2 if family != straight and _looks_like_counts(data.y) else 1
    chosen = min(choices, key=_loss)
    if not is_required and _loss(chosen) >= allowance * _loss(plain):
        chosen = plain
    if chosen is not best and _loses_by_outliers(best, chosen):
        chosen = best
    curves = tuple(term.variables[0] for term in best.added if term.kind == "curve" and chosen is not best)
    return replace(chosen, search_rejected=chosen is not best, rejected_curves=curves)


def _learn_line(family: Family, training: Dataset) -> Predictor:
    return Predictor.learn(family, training, straight_terms(training.frame.variables.values()))


def _learn_by_search(family: Family, tamed: Family, plan: Plan, training: Dataset) -> Predictor:
    found = search(training, family, plan)
    return Predictor.learn(tamed, training, found.in_order, found.guess_for(training))


def _within_possible(family: Family, data: Dataset) -> Family:
    """No gift is predicted below zero, and no rating beyond its scale."""
    return replace(family, limits=data.response.possible_range) if family.link.name == "identity" else family


def _tamed(family: Family, data: Dataset) -> Family:
    """Terms can pile up where the data hardly reach, so predictions stop a little beyond the target's range."""
    if data.response.is_share:
        return family
    low, high = data.y.min(), data.y.max()
    room = (high - low) * (FORECAST_OVERSHOOT if data.frame.timeline else OVERSHOOT)
    low, high = (low - room, high + room) if family.is_least_squares else (-np.inf, np.log(high + room))
    return replace(family, limits=(max(low, family.limits[0]), min(high, family.limits[1])))


def _loss(choice: Choice) -> float:
    assert choice.held_out
    return choice.held_out.metrics().loss


def _loses_by_outliers(found: Choice, simpler: Choice) -> bool:
    """Whether it clearly beats the simpler model on all but a few wild rows, which cost it little overall."""
    assert found.held_out and simpler.held_out
    if not found.family.has_dispersion or _loss(found) > OUTLIER_COST * _loss(simpler):
        return False
    y = simpler.held_out.data.y[simpler.held_out.split.predicted]
    gains = np.square(y - simpler.held_out.means[0]) - np.square(y - found.held_out.means[0])
    gains = gains[np.abs(gains) <= np.quantile(np.abs(gains), 1 - OUTLIER_SHARE, method="higher")]
    return bool(gains.mean() > CLEAR_LEAD * gains.std() / np.sqrt(len(gains)))


def _search_families(data: Dataset, straight: Family, asked: Family | None, plan: Plan) -> tuple[Family, Found]:
    family, y, sample = asked or straight, data.y, data.sample(LIMITS.search_rows)
    y = y if data.frame.weights is None else sample.y
    can_log = (
        family.link.name == "identity" and data.frame.intercept and y.min() >= 0 and y.std() >= MIN_VARIATION * y.mean()
    )
    # A percentage of a logarithm would be read as one of the amount itself.
    if asked or not can_log or not plan.explore or is_logarithm(data.response.name):
        return family, search(sample, family, plan)
    cells = sample.frame.rows * TYPICAL_COLUMNS

    def with_squared_errors(each: Family) -> tuple[Found, Floats]:
        found = search(sample, each, plan)
        assert found.model
        return found, np.square(sample.y - np.minimum(found.model.left_out_means(), 1e100))

    (found, plain), (logged, other) = in_parallel(with_squared_errors, [family, Poisson()], cells)
    gains = plain - other
    if _looks_like_counts(y):
        is_better = gains.mean() > -LINK_MARGIN * plain.mean()
    else:
        is_better = gains.mean() > max(LINK_MARGIN * plain.mean(), gains.std() / np.sqrt(len(gains)))
    return (Poisson(), logged) if is_better else (family, found)


def _looks_like_counts(y: Floats) -> bool:
    """Whole numbers that pile up against zero, for which a straight line is apt to predict below it.

    A count has a long tail, where a score or a percentage fills its scale.
    """
    return bool(y.min() <= 1 and y.std() >= 0.6 * y.mean() and y.mean() < y.max() / 3 and not (y % 1).any())
