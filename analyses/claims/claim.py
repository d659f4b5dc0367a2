"""One thing that a page says about the data."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kaiki import internal

from ..models.comparisons.association import ALPHA, Association
from ..models.comparisons.comparison import Comparison
from ..models.comparisons.interactions import Interaction
from ..models.comparisons.unadjusted import Reversal
from ..models.model import Model

Kind = Literal["link", "between", "entangled", "plain", "interaction"]
Doubt = Literal["drift", "few_rows", "turns"]
FEW_COLUMNS = 3
HIDDEN_SHARE, WHOLE_SHARE = 0.5, 0.8


class Course(NamedTuple):
    """When a series was highest and lowest, and its plain means up to an early time and from a late one."""

    peak: float
    trough: float
    early: float
    late: float
    first: float
    last: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Claim:
    """That a set of columns is linked to the target, or that one column's link depends on another.

    A claim of the kind "between" compares the units that were measured repeatedly. An "entangled" one gives the plain
    difference, because its column cannot be told from the last of its `columns`. So does a "plain" one, because the
    columns overlap too much for any to be clear with the others held alike, or the adjusted numbers leave the data.
    """

    id: str
    kind: Kind
    columns: list[str]
    estimate: float
    ci_low: float
    ci_high: float
    p_value: float
    """Before the number of claims on the page is allowed for."""
    clear: bool = False
    doubt: Doubt | None = None
    """Why it is not clear though it looks strong: its changes do not show it, it rests on a few rows, or it turns."""
    importance: float = internal()
    comparison: Comparison = internal()
    """The one whose numbers these are. For an interaction it is that of the first subgroup."""
    source: Association | Interaction = internal()
    is_swayed: bool = internal(False)
    """Whether leaving out a few unusual rows changes it."""
    is_capped: bool = False
    """Whether the numbers of a plain link come from a table whose far-out values were capped."""
    is_within: bool = False
    """Whether a plain link compares the rows of one unit with each other."""
    is_slight: bool = False
    """If it is not clear, whether the plain link is small and the interval rules out a sizeable one."""
    evident_in: str | None = None
    """If it is not clear, the variable in which the plain data still show a link, so that none may be denied."""
    is_bent: bool = internal(False)
    """Whether that link is a peak or a trough, of which a slope says nothing."""
    is_unquotable: bool = internal(False)
    """Whether it stands in for an adjusted link that was sure, but whose numbers left the data."""
    course: Course | None = internal(None)
    """For a time whose link is evident but no clear trend."""

    @property
    def association(self) -> Association:
        assert isinstance(self.source, Association)
        return self.source

    @property
    def is_adjusted(self) -> bool:
        """Whether it compares cases that are alike in the other columns."""
        return self.kind not in ("entangled", "plain")

    @property
    def is_suppressed(self) -> bool:
        """Whether the other columns hide most of it, so that the plain comparison is far smaller or opposite."""
        if self.kind != "link" or self.association.shape not in (None, "straight"):
            return False
        lead = self.association.lead
        if lead.unadjusted is None or lead.spans_zero or lead.ci_low <= lead.unadjusted <= lead.ci_high:
            return False
        return lead.unadjusted / lead.estimate < HIDDEN_SHARE

    @property
    def keeps_its_size(self) -> bool:
        """Whether holding the other columns alike leaves the plain link nearly whole, and only less sure."""
        if self.kind != "link" or self.evident_in != self.id or self.course or self.is_bent:
            return False
        # Among several levels, the plain link lies in the one that differs most.
        lead = max((self.association.lead, *self.association.comparisons), key=lambda each: abs(each.unadjusted or 0))
        return lead.has_interval and WHOLE_SHARE <= lead.estimate / (lead.unadjusted or math.inf) <= 1 / HIDDEN_SHARE

    @property
    def falls_short(self) -> bool:
        """Whether it would have been clear had nothing else been looked at."""
        return not self.clear and self.p_value < ALPHA


@dataclass(frozen=True, kw_only=True, eq=False)
class Claimed(Model):
    """A model with its claims."""

    claims: list[Claim]
    """In the page's order: the clear ones by importance, and then the others by their evidence."""
    largest_allowed: Comparison | None = internal()
    """If nothing is clear, the comparison across a column whose interval reaches furthest from zero."""
    hint: Claim | None = internal()
    """If nothing is clear, the claim that makes "no link" the wrong thing to say."""
    has_strongest: bool = internal()
    """Whether the first claim may be called the strongest."""
    rival: Claim | None = internal()
    """An unclear link that the plain data show as strongly as any clear one."""
    dominant: Claim | None = internal()
    """The first claim, if its column alone gives most of the target."""

    @property
    def clear_claims(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.clear]

    @property
    def cautioned_reversals(self) -> list[Reversal]:
        """A link that only fades is a caution if it is the page's subject. Among many columns, some always do."""
        has_few = len(self.predictors) <= FEW_COLUMNS
        # A column that may only trace the time has no sign of its own to reverse.
        drifting = {claim.id for claim in self.claims if claim.doubt == "drift"}
        sure = (each for each in self.reversals if each.comparison.variable not in drifting)
        return [each for each in sure if each.changes_sign or has_few or each.comparison.column == self.compared]
