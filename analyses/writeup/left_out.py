"""The rows and columns that a model does not use, and the options that would change its assumptions."""

from kaiki import Advice, Block, Items, Text

from ..models.findings import Finding
from .voice import Voice

CODES = (
    "leakage",
    "rows_skipped",
    "subtotals",
    "identifier",
    "free_text",
    "date",
    "mostly_missing",
    "constant",
    "redundant",
)
CAN_BE_NAMED = ("leakage", "identifier", "date", "mostly_missing")


def left_out(voice: Voice) -> list[Block]:
    t, frame = voice.t.beside(__file__), voice.model.fitted.frame
    findings = [finding for code in CODES for finding in frame.findings if finding.code == code]
    blocks: list[Block] = [Text(t("left_out")), Items([_reason(voice, each) for each in findings])] if findings else []
    if names := [finding.columns[0] for finding in findings if finding.code in CAN_BE_NAMED]:
        blocks.append(Advice(t("name_them", option=t.option("features", names[:1]))))
    assumed = {"group": frame.groups, "time": frame.timeline, "weights": frame.weights}
    return blocks + [Advice(t(f"not_{name}", option=t.option(name, False))) for name, found in assumed.items() if found]


def _reason(voice: Voice, finding: Finding) -> str:
    t = voice.t.beside(__file__)
    values = finding.details | {"columns": t.labels(finding.columns), "target": t.label(voice.model.target)}
    return t("redundant_levels" if "terms" in finding.details else finding.code, **values)
