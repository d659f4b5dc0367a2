"""Rows of totals and means, which would otherwise be counted as observations."""

from .edges import edge_totals, kept_totals
from .labels import ANY_TOTAL_PATTERN, TOTAL_PATTERN
from .subtotals import likely_totals, proven_subtotals
from .sums import drop_sum_rows, pivot_groups

__all__ = [
    "ANY_TOTAL_PATTERN",
    "TOTAL_PATTERN",
    "drop_sum_rows",
    "edge_totals",
    "kept_totals",
    "likely_totals",
    "pivot_groups",
    "proven_subtotals",
]
