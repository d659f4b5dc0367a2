"""Each column's link with the others ignored, for a page on which none is clear with the others held alike."""

from dataclasses import replace

from ..models.checks.autocorrelation import timelines
from ..models.checks.row_order import order_of_rows
from ..models.comparisons.associations import associations_of
from ..models.comparisons.unadjusted import plain_comparer, plain_sample
from ..models.dataset import Dataset
from ..models.dependence import dependence_of
from ..models.fits import Fit
from ..models.model import Model
from ..models.overall_test import ALPHA, overall_f_test
from ..models.responses import Numbers
from .claim import Claim
from .fences import within_fences
from .persistence import with_test_of_changes


class PlainLinks:
    """Tests with far-out values capped, since a few giant rows would carry every line and leave none of them sure.

    Each column is capped by its own values alone, which makes no link between unrelated ones.
    """

    def __init__(self, model: Model, *, is_serial: bool) -> None:
        self.model, self.fit, self.is_serial = model, model.comparer.fit, is_serial
        self.data = data = plain_sample(self.fit)
        numbers = {name: each.values for name, each in data.frame.variables.items() if each.can_bend}
        changed = {name: new for name, old in numbers.items() if ((new := within_fences(old)) != old).any()}
        y = within_fences(data.y) if isinstance(data.response, Numbers) else data.y
        self.capped = Dataset(data.frame.with_values(changed), replace(data.response, values=y))
        self.changed = set(changed if (y == data.y).all() else data.frame.variables)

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
        tested = self._alone(claim, self.capped)
        if tested is None or tested.p_value >= ALPHA or claim.id not in self.changed:
            return tested or claim
        # The table's own values give the size, if they show the link too.
        own = self._alone(claim, self.data)
        if own and own.p_value < ALPHA and own.estimate * tested.estimate > 0:
            return replace(own, p_value=tested.p_value)
        return replace(tested, is_capped=True)

    def _alone(self, claim: Claim, data: Dataset) -> Claim | None:
        variable = data.frame.variables[claim.association.variable]
        comparer = plain_comparer(self.fit.family, data, variable.name)
        found = associations_of(comparer, {}, {}) if comparer.fit.converged else []
        if not found or found[0].rare:
            return None
        comparison = found[0].legs[0] if found[0].legs else found[0].lead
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
        return with_test_of_changes(plain, comparer.fit, timeline) if timeline else None
