"""Each column's link with the others ignored, for where the adjusted one is not clear or leaves the data."""

from dataclasses import replace

import numpy as np
from propcache import cached_property

from ..models.checks.autocorrelation import timelines
from ..models.checks.row_order import order_of_rows
from ..models.comparisons.associations import associations_of
from ..models.comparisons.unadjusted import main_term, plain_comparer, plain_sample
from ..models.dataset import Dataset
from ..models.dependence import dependence_of
from ..models.fits import Fit
from ..models.model import Model
from ..models.overall_test import ALPHA, overall_f_test
from ..models.terms import Spline, Term
from ..numerics.arrays import Floats
from .claim import Claim
from .fences import beyond_quartiles, few_outside, within_fences
from .persistence import with_test_of_changes
from .reach import lies_within_data

# A number that differs more than this between the units says little within them.
BETWEEN_SHARE = 0.8
CURVE_WIDTH = 5


class PlainLinks:
    """Tests with far-out values capped, since a few giant rows would carry every line and leave none of them sure.

    Each column is capped by its own values alone, which makes no link between unrelated ones.
    """

    def __init__(self, model: Model, *, is_serial: bool) -> None:
        self.model, self.fit, self.is_serial = model, model.comparer.fit, is_serial

    @cached_property
    def data(self) -> Dataset:
        return plain_sample(self.fit)

    @cached_property
    def capped(self) -> Dataset:
        data = self.data
        numbers = {name: within_fences(each.values) for name, each in data.frame.variables.items() if each.can_bend}
        y = within_fences(data.y) if data.response.is_number else data.y
        return Dataset(data.frame.with_values(numbers), replace(data.response, values=y))

    @cached_property
    def changed(self) -> set[str]:
        """The variables whose link the capping touches."""
        old, new, is_target = self.data.frame.cases, self.capped.frame.cases, (self.data.y != self.capped.y).any()
        return {name for name in old if is_target or (old[name] != new[name]).any()}

    def pass_together(self) -> bool:
        """Whether the model passes its overall test, so that "no link" would be false."""
        fit, data = self.fit, self.capped
        if self.changed and fit.family.has_dispersion and self.model.held_out.split.kind != "forward":
            own = Fit.of(fit.family, data, data.matrix(fit.matrix.terms))
            covariance = dependence_of(data.frame).covariance(own, robust=fit.covariance.kind != "classical")
            if test := overall_f_test(replace(own, covariance=covariance)):
                return test[1] < ALPHA
        return self.model.passes_overall_test

    def of(self, claim: Claim) -> Claim:
        """The same claim with the other columns ignored, or the claim as it is if that cannot be made."""
        if claim.kind != "link" or claim.columns[0] in self.fit.frame.within:
            return claim
        if claim.doubt == "few_rows" and not self._holds_without_far_rows(claim):
            return claim
        tested = self._alone(claim, self.capped)
        if tested is None or tested.p_value >= ALPHA:
            return tested or claim
        if claim.id in self.changed:
            # The table's own values give the size, if they show the link too.
            own = self._alone(claim, self.data)
            is_shown = own and own.p_value < ALPHA and own.estimate * tested.estimate > 0
            tested = replace(own, p_value=tested.p_value) if own and is_shown else replace(tested, is_capped=True)
        return self._with_shape(tested, self.data)

    def in_place_of(self, claim: Claim) -> Claim | None:
        """For a claim whose numbers leave the data. It is no surer than that claim, and must go the same way.

        Where no plain link can be quoted either, an unclear line keeps the column on the page.
        """
        if claim.kind in ("interaction", "between"):
            return None
        term = main_term(self.fit, claim.id)
        if isinstance(term, Spline) and not self.data.frame.variables[claim.id].is_trend:
            # With nothing held alike, the knots that the model needed would trace the other columns.
            term = term.at_most(CURVE_WIDTH)
        plain = self._alone(claim, self.data, term)
        if not (plain and lies_within_data(plain, self.model.comparer)):
            # A straight line quotes no values, and so will do, unless the rows turn.
            turns, plain = plain and plain.association.turns, self._alone(claim, self.data)
            if not (plain and lies_within_data(plain, self.model.comparer)):
                return None
            if turns:
                return replace(plain, p_value=1.0)
        # Where only the adjusted link turns, its main leg must still agree.
        if plain.association.turns:
            same_way = not self._is_overturned(plain)
        else:
            same_way = plain.estimate * claim.estimate > 0 or claim.comparison.level != plain.comparison.level
        p_value = max(claim.p_value, plain.p_value) if same_way else 1.0
        return replace(plain, importance=claim.importance, p_value=p_value, doubt=claim.doubt or plain.doubt)

    def _is_overturned(self, curve: Claim) -> bool:
        """Whether its turns may be other columns' doing: it has several, or a leg surely reverses once adjusted."""
        if curve.association.shape == "waves" and not self.fit.frame.variables[curve.id].is_trend:
            return True
        pairs = ((leg, self.model.comparer.repeat(leg)) for leg in curve.association.legs)
        return any(not adjusted.spans_zero and adjusted.estimate * leg.estimate < 0 for leg, adjusted in pairs)

    def within_units(self, claim: Claim) -> Claim:
        """A number's link once the units are brought to one level, since a few large ones can hide what all do."""
        data, units = self.data, self.data.frame.clusters
        if units is None or claim.kind != "link" or not data.response.is_number:
            return claim
        variable, codes = data.frame.variables[claim.association.variable], np.unique_inverse(units.codes)[1]
        if not variable.can_bend or variable.column in data.frame.within or data.frame.fit_weights is not None:
            return claim

        def means(values: Floats) -> Floats:
            return np.asarray((np.bincount(codes, values) / np.bincount(codes))[codes])

        shifts = means(variable.values) - variable.mean
        if variable.gaps is not None or shifts.var() > BETWEEN_SHARE * variable.values.var():
            return claim
        if self.fit.family.link.name == "log":
            y = np.divide(data.y, means(data.y), out=np.ones(len(codes)), where=means(data.y) > 0) * data.y.mean()
        else:
            y = data.y - means(data.y) + data.y.mean()
        frame = data.frame.with_values(
            {variable.name: variable.values - (shifts.round() if variable.is_whole else shifts)}
        )
        levelled = Dataset(frame, replace(data.response, values=y))
        plain = self._alone(claim, levelled)
        # Only where every unit has the same values do they still mean what they say.
        if plain and plain.p_value < ALPHA and np.allclose(shifts, 0):
            plain = self._with_shape(plain, levelled)
        return replace(plain, is_within=True, importance=claim.importance) if plain else claim

    def _holds_without_far_rows(self, claim: Claim) -> bool:
        """Capping leaves a few rows that lie apart at the fence, where they can still make a link by themselves."""
        variable, is_kept = self.data.frame.variables[claim.association.variable], np.ones(self.data.frame.rows, bool)
        if variable.can_bend:
            is_kept[few_outside(beyond_quartiles([variable.values]))] = False
        rest = self._alone(claim, self.capped.take(is_kept))
        return rest is not None and rest.p_value < ALPHA

    def _with_shape(self, line: Claim, data: Dataset) -> Claim:
        """The line is tested, but a curve is told where the rows turn, or the line owes its slope to the capping."""
        variable = data.frame.variables[line.association.variable]
        spline = Spline.learn(variable) if variable.can_bend and not line.doubt else None
        curve = spline and self._alone(line, data, spline.at_most(CURVE_WIDTH))
        if not curve or curve.association.shape in (None, "flat") or not lies_within_data(curve, self.model.comparer):
            return line
        if curve.association.turns:
            # Over time, a turn in any column that drifts may only trace the target's own course.
            if self.is_serial and not variable.is_trend:
                return replace(line, doubt="drift")
            is_better = variable.is_trend or not (data.frame.timeline or self._is_overturned(curve))
        else:
            is_better = line.is_capped and curve.estimate * line.estimate > 0
        return replace(curve, p_value=line.p_value, doubt=None) if is_better else line

    def _alone(self, claim: Claim, data: Dataset, term: Term | None = None) -> Claim | None:
        variable = data.frame.variables[claim.association.variable]
        comparer = plain_comparer(self.fit.family, data, variable.name, term)
        found = associations_of(comparer, {}, {}) if comparer.fit.converged else []
        if not found or found[0].rare:
            return None
        comparison = max(found[0].legs, key=lambda leg: leg.assured_size, default=found[0].lead)
        plain = Claim(
            id=claim.id,
            kind="plain",
            columns=claim.columns,
            estimate=comparison.estimate,
            ci_low=comparison.ci_low,
            ci_high=comparison.ci_high,
            p_value=found[0].p_value,
            importance=found[0].importance,
            comparison=comparison,
            source=found[0],
        )
        if not self.is_serial or variable.is_trend:
            return plain
        # In a series, whatever drifts goes with everything else that does.
        timeline = next(iter(timelines(comparer.fit)), None) or order_of_rows(comparer.fit)
        tested = with_test_of_changes(plain, comparer.fit, timeline) if timeline else None
        if timeline and tested and tested.doubt and data is self.capped and variable.name in self.changed:
            # Capping flattens an outbreak, and with it the changes that show the link.
            return with_test_of_changes(plain, plain_comparer(self.fit.family, self.data, variable.name).fit, timeline)
        return tested
