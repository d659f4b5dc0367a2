"""What a selection left out, pooled or could not estimate, as findings."""

from __future__ import annotations

from ...roles import Roles
from ..findings import Finding
from ..frame.frame import Frame
from ..matrix.model_matrix import ModelMatrix
from .categories import rare_levels


def left_out(roles: Roles) -> list[Finding]:
    """A finding for each column that its role keeps out of the model."""
    outcomes = [name for name, each in roles.columns.items() if each.role == "outcome" and each.reason != "sibling"]
    others = [each for each in roles.columns.values() if each.role == "unused" or each.reason == "sibling"]
    findings = [Finding(each.reason, [each.column]) for each in others if each.reason != "excluded"]
    return findings + [Finding("leakage", outcomes, {"left_out": True})] * bool(outcomes)


def redundant_levels(matrix: ModelMatrix) -> list[Finding]:
    """A finding that names the levels which other columns determine."""
    headings = [matrix.all_headings[index] for index in matrix.dropped]
    if not (levels := [heading for heading in headings if heading.level is not None]):
        return []
    columns = list(dict.fromkeys(heading.variables[0] for heading in levels))
    return [Finding("redundant", columns, {"terms": [heading.name for heading in levels]})]


def rare_levels_finding(frame: Frame) -> list[Finding]:
    """A finding that names each category's rare or pooled levels."""
    group = frame.groups and frame.groups.column
    categories = [each for each in frame.variables.values() if each.levels and each.part is None and each.name != group]
    rare = {each.name: list(each.pooled) or rare_levels(each) for each in categories}
    if not (rare := {name: levels for name, levels in rare.items() if levels}):
        return []
    details = {
        # Naming a level of one person would single that person out.
        "levels": {} if frame.people else rare,
        "pooled_into": {each.name: each.pooled_into for each in categories if each.pooled},
    }
    return [Finding("rare_levels", list(rare), details)]


def merged(findings: list[Finding]) -> list[Finding]:
    """One finding for each reason, with all of its columns."""
    columns: dict[str, list[str]] = {}
    for finding in findings:
        if not finding.details:
            columns.setdefault(finding.code, []).extend(finding.columns)
    return [Finding(code, names) for code, names in columns.items()] + [f for f in findings if f.details]
