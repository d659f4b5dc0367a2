"""What each column is, and how the rows belong together. It is decided before anything is fitted."""

from .counts import counted_dimension, find_weights
from .events import duration_meant
from .groups import Groups
from .recognition import find_roles
from .role import Relation, Role
from .roles import Roles
from .structure import Structure, find_structure
from .timeline import Timeline

__all__ = [
    "Groups",
    "Relation",
    "Role",
    "Roles",
    "Structure",
    "Timeline",
    "counted_dimension",
    "duration_meant",
    "find_roles",
    "find_structure",
    "find_weights",
]
