"""The rows and columns that a model does not use, and the options that would change its assumptions."""

from kaiki import Block, Items, Text

from ..models.findings import Finding
from ..models.searched import SearchedModel
from .roles import advice_on_rows
from .voice import Voice

CODES = (
    "leakage",
    "sibling",
    "no_baseline",
    "twin",
    "contest",
    "rows_skipped",
    "subtotals",
    "unfinished_period",
    "identifier",
    "free_text",
    "few_people",
    "date",
    "mostly_missing",
    "constant",
    "redundant",
)


def left_out(voice: Voice) -> list[Block]:
    t = voice.t.beside(__file__)
    findings = [finding for code in CODES for finding in voice.model.selection_findings if finding.code == code]
    blocks: list[Block] = [Text(t("left_out")), Items([_reason(voice, each) for each in findings])] if findings else []
    # A model that has a table of roles gives its advice there.
    return blocks if isinstance(voice.model, SearchedModel) else blocks + advice_on_rows(voice)


def _reason(voice: Voice, finding: Finding) -> str:
    t = voice.t.beside(__file__)
    values = finding.details | {"columns": t.labels(finding.columns), "target": t.label(voice.model.target)}
    return t("redundant_levels" if "terms" in finding.details else finding.code, **values)
