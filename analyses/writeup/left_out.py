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
    "few_people",
    "date",
    "mostly_missing",
    "constant",
    "redundant",
)
CAN_BE_NAMED = ("leakage", "date", "mostly_missing")
PREDICTORS_LISTED = 5


def left_out(voice: Voice) -> list[Block]:
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    findings = [finding for code in CODES for finding in voice.model.selection_findings if finding.code == code]
    blocks: list[Block] = [Text(t("left_out")), Items([_reason(voice, each) for each in findings])] if findings else []
    if names := [finding.columns[0] for finding in findings if finding.code in CAN_BE_NAMED]:
        # Naming that column alone would make it the only predictor.
        others = voice.model.predictors
        example = [names[0], *others] if len(others) <= PREDICTORS_LISTED else [names[0], others[0], "…"]
        blocks.append(Advice(t("name_them", column=t.label(names[0]), option=t.option("features", example))))
    assumed = {"group": frame.groups, "time": frame.timeline, "weights": frame.counted_by}
    return blocks + [Advice(t(f"not_{name}", option=t.option(name, False))) for name, found in assumed.items() if found]


def _reason(voice: Voice, finding: Finding) -> str:
    t = voice.t.beside(__file__)
    values = finding.details | {"columns": t.labels(finding.columns), "target": t.label(voice.model.target)}
    return t("redundant_levels" if "terms" in finding.details else finding.code, **values)
