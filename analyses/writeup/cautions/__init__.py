"""What a reader should be careful of."""

from .about_data import dropped_rows
from .checks_table import checks_table
from .ranking import alert, cautions, other_warnings

__all__ = ["alert", "cautions", "checks_table", "dropped_rows", "other_warnings"]
