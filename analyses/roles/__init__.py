"""How a table's rows belong together: in groups, along time, or as counts of identical cases."""

from .counts import expand, expanded, find_weights
from .groups import Groups
from .structure import Structure, find_groups, find_structure
from .timeline import Timeline

__all__ = ["Groups", "Structure", "Timeline", "expand", "expanded", "find_groups", "find_structure", "find_weights"]
