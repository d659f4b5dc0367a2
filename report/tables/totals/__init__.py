"""Rows of totals and means, which would otherwise be counted as observations."""

from .edges import edge_totals
from .inner import mark_totals
from .labels import ANY_TOTAL_PATTERN, TOTAL_PATTERN, country_groups
from .sums import sum_rows

__all__ = ["ANY_TOTAL_PATTERN", "TOTAL_PATTERN", "country_groups", "edge_totals", "mark_totals", "sum_rows"]
