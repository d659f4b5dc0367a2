"""What a value in the results means and says, apart from its size. An author's words rest on these facts.

They are read from the results alone, which every post publishes, so they hold nothing that a page withholds.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

from .claims import CLAIMS
from .lookup import Record, Step

Facts = dict[str, Any]

# Of the analysis, and of each item that the path goes through.
ANALYSIS_KEYS = ("target", "family", "positive", "predictors", "by", "group", "weights", "sampling_weights")
RESPONSE_KEYS = ("exposure", "event", "horizon")
ITEM_KEYS = ("id", "term", "name", "code", "column", "columns", "first", "second", "class", "part", "level")
SCALE_KEYS = ("reference", "kind", "step", "logged")
VERDICT_KEYS = ("clear", "beats_baseline", "found")
# These can be compared from one column to another.
SIZE_KEYS = ("standardized", "importance")
RATIO = re.compile(r"(?:^|_)ratio(?:_|$)")
CHANGES_EVERY_TIME = re.compile(r"\d{4}-\d\d(?:-\d\d.*)?|[0-9a-f]{64}")
SIGNIFICANCE = 0.05


def facts_of(values: Record, steps: Sequence[Step], options: Record, summary: Record | None) -> Facts:
    """`steps` lead into the `values` of an analysis, which ran with these `options` on the table of this `summary`."""
    last, columns = steps[-1], {column["name"]: column for column in (summary or {}).get("columns", ())}
    items = [step.value for step in steps if isinstance(step.value, Mapping) and isinstance(step.holder, list)]
    holder = last.value if isinstance(last.value, Mapping) else last.holder if len(steps) > 1 else {}
    item = holder if isinstance(holder, Mapping) else {}
    facts = {key: each[key] for each in [*items, item] for key in (*ITEM_KEYS, *SCALE_KEYS) if _is_plain(each.get(key))}
    if steps[0].key == CLAIMS:
        facts |= _compared(values, item)
    facts |= _rank(values, steps, item, columns)
    # A count is the same whatever the model.
    if not is_number(last.value) or isinstance(last.value, float):
        facts = _model_facts(values, facts, options, columns) | facts | _verdict(last, item)
    if isinstance(last.value, str | bool | list) and last.key != "file" and not _is_stamp(last.value):
        facts["text"] = _as_text(last.value)
    facts["missing"] = last.value is None or None
    return {key: _settled(fact) for key, fact in facts.items() if fact not in (None, [], "")}


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def side_of(value: float, key: str) -> int:
    """-1, 0 or 1. A ratio is measured from 1."""
    middle = 1 if RATIO.search(key) else 0
    return (value > middle) - (value < middle)


def _model_facts(values: Record, own: Facts, options: Record, columns: Mapping[str, Record]) -> Facts:
    facts = {key: values[key] for key in (*ANALYSIS_KEYS, *RESPONSE_KEYS) if _is_plain(values.get(key))}
    about = own.get("columns") or ([own["column"]] if "column" in own else [])
    pairs, references = _list(values.get("interactions")), values.get("references")
    facts["log"] = options.get("log")
    facts["curved"] = [name for name in _list(values.get("curves")) if name in about]
    facts["interactions"] = [":".join(sorted(pair)) for pair in pairs if _is_plain(pair) and {*pair} & {*about}]
    facts["units"] = [
        unit for name in [*about, values.get("target")] if (unit := columns.get(str(name), {}).get("unit"))
    ]
    if "level" in own and isinstance(references, Mapping):
        facts["reference"] = references.get(own.get("column"))
    return facts


def _compared(values: Record, claim: Record) -> Facts:
    """What a claim's estimate compares. The comparison that it was taken from has the same estimate, and says so."""
    legs = [leg for association in _list(values.get("associations")) for leg in _list(association.get("legs"))]
    for each in [*_list(values.get("comparisons")), *legs]:
        if each.get("column") in _list(claim.get("columns")) and each.get("estimate") == claim.get("estimate"):
            return {
                "comparison": each.get("kind"),
                **{key: each.get(key) for key in ("level", "reference", "step", "class")},
            }
    return {}


def _verdict(last: Step, item: Record) -> Facts:
    """Which way the value points, which way the estimate beside it does, and whether that is clear."""
    facts: Facts = {"clear": next((item[key] for key in VERDICT_KEYS if isinstance(item.get(key), bool)), None)}
    estimate, low, high = (
        item.get(key, item.get(key.removeprefix("ci_"))) for key in ("estimate", "ci_low", "ci_high")
    )
    if is_number(last.value):
        facts["sign"] = side_of(last.value, last.key)
    if is_number(estimate) and last.key != "estimate":
        facts["direction"] = side_of(estimate, "")
    if last.key.endswith("p_value") and is_number(last.value):
        facts["significant"] = last.value < SIGNIFICANCE
    if facts["clear"] is None and is_number(estimate) and is_number(low) and is_number(high):
        facts["clear"] = low > 0 or high < 0
    return facts


def _rank(values: Record, steps: Sequence[Step], item: Record, columns: Mapping[str, Record]) -> Facts:
    """Its place from the top, and among how many: a claim in the page's order, and a level among its column's."""
    if steps[0].key == CLAIMS and len(steps) > 1 and item in _list(values[CLAIMS]):
        return {"order": values[CLAIMS].index(item) + 1} if item.get("clear") else {}
    own, others = _peers(steps, item, columns)
    sizes = list(filter(is_number, others))
    if not is_number(own) or len(sizes) < 2:
        return {}
    return {"rank": [1 + sum(size > own for size in sizes), 1 + sum(size < own for size in sizes)]}


def _peers(steps: Sequence[Step], item: Record, columns: Mapping[str, Record]) -> tuple[Any, list[Any]]:
    """The number by which the value is ranked, and those of all that it is ranked among."""
    last = steps[-1]
    if _are_levels(last.holder, columns):
        return last.value, list(item.values())
    if len(steps) < 2 or not item:
        return None, []
    holder = steps[-2].holder
    family = [
        each for each in (holder.values() if isinstance(holder, Mapping) else holder) if isinstance(each, Mapping)
    ]
    if last.key in SIZE_KEYS and is_number(last.value):
        return abs(last.value), [abs(size) for each in family if is_number(size := each.get(last.key))]
    if item.get("level") is None and not _are_levels(holder, columns):
        return None, []
    family = [each for each in family if all(each.get(key) == item.get(key) for key in ("column", "part", "class"))]
    if "estimate" in item:
        # The reference level is one of them, and differs from itself by nothing.
        return item["estimate"], [0, *(each.get("estimate") for each in family)]
    return last.value, [each.get(last.key) for each in family]


def _are_levels(holder: object, columns: Mapping[str, Record]) -> bool:
    levels = (column.get("levels", ()) for column in columns.values())
    return isinstance(holder, Mapping) and any(sum(key in known for key in holder) > 1 for known in levels)


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | float) or (isinstance(value, list) and all(isinstance(x, str) for x in value))


def _is_stamp(value: object) -> bool:
    return isinstance(value, str) and bool(CHANGES_EVERY_TIME.fullmatch(value))


def _as_text(value: Any) -> Any:
    """The words in a value. The numbers of a list are sizes."""
    if isinstance(value, list):
        return [str(text) for member in value if not is_number(member) and (text := _as_text(member))]
    return value


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _settled(fact: Any) -> Any:
    """The order of some columns is no part of what they mean."""
    return sorted(fact) if isinstance(fact, list) and all(isinstance(name, str) for name in fact) else fact
