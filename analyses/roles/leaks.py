"""The rules for outcomes in their order, which keep the target from being explained by itself."""

from collections.abc import Iterable
from dataclasses import replace

from ..numerics.arrays import Floats
from .derived import find_curves
from .echoes import find_echoes, find_overlaps, find_shifts
from .events import ends_a_watch, is_set_time
from .formulas import find_formula
from .outcomes import contest, formulas, restatements, surplus
from .remaining import Remaining
from .role import Relation, Role
from .sample import Sample, correlations
from .siblings import find_kin, find_siblings

MAX_SHIFTED, MAX_TRACED = 6, 2
MIN_TRACED_CORRELATION = 0.6


def remove_outcomes(
    sample: Sample, y: Floats, has_classes: bool, target: str, baselines: list[str], left: Remaining
) -> list[Relation]:
    """A formula is told even if its parts have to stay, for want of any other predictor."""

    def remove(relation: Relation, names: Iterable[str]) -> bool:
        return left.remove(Role(name, "outcome", relation.kind) for name in names)

    if not left.free:
        return []
    # A formula has each column's logarithm anyway, and is plainer in terms of the column itself.
    curves = find_curves(sample, left.names)
    left.remove(role for role in curves if role.reason == "logarithm")
    decided = (contest(sample, y, left.free) or surplus(sample, y, left.free)) if has_classes else None
    relations = [decided[0]] if decided and remove(*decided) else []
    found = restatements(sample, y, left.free, has_classes=has_classes)
    relations += [relation for relation in found if remove(relation, relation.columns)]
    if not has_classes or y.max() == 1:
        for relation, leaving in formulas(sample, y, target, left.names, {*left.kept, *baselines}):
            if has_classes and relation.kind == "formula":
                break
            if relation.kind == "formula" and len(relation.columns) == 1 and not relation.given:
                relation = replace(relation, kind="restated")
            whole = [name for name in relation.columns if name not in relation.inverse]
            # Where the target is one of a total's many parts, and they are all that there is, the total alone leaves.
            is_part = relation.kind == "sum" and len(whole) == 1 and len(relation.inverse) > 1
            if remove(relation, leaving) or (is_part and remove(relation, whole)) or len(relation.columns) > 1:
                relations.append(relation)
    later = [name for name in left.free if name not in baselines]
    alike = [*find_siblings(sample, target, left.names), *([] if has_classes else find_echoes(sample, target, later))]
    outcomes = [target, *(name for name, role in left.gone.items() if role.role == "outcome")]
    times = (name for name in sample.numeric(later) if has_classes and not is_set_time(sample.data, name, target))
    alike += [name for name in times if any(ends_a_watch(each, name) for each in outcomes)]
    if target in sample.numbers and not has_classes:
        alike += find_overlaps(sample, [target, *sample.numeric(outcomes[1:])], later)
        # The target's logarithm shares its words, and shows no family.
        logs = {role.column for role in curves}
        alike += find_kin(sample, target, [name for name in (*outcomes[1:], *alike) if name not in logs], later)
    for outcome in sample.numeric(outcomes[:MAX_SHIFTED]):
        alike += (shifts := find_shifts(sample, outcome, later))
        # A change has lags of its own.
        alike += [name for shift in shifts[:MAX_SHIFTED] for name in find_shifts(sample, shift, later)]
    siblings = Relation("sibling", tuple(name for name in left.free if name in alike))
    relations += [siblings] * remove(siblings, siblings.columns)
    if not has_classes:
        _remove_sources(sample, y, baselines, left)
    left.remove(curves)
    # What was worked out from an outcome is one too.
    for name, role in left.gone.items():
        if role.role == "derived" and (source := left.gone.get(role.related[0])) and source.role == "outcome":
            left.gone[name] = Role(name, "outcome", source.reason)
    return relations


def _remove_sources(sample: Sample, y: Floats, baselines: list[str], left: Remaining) -> None:
    """Columns that give an outcome bring it back in, as a household's income with and without one wage does.

    An estimate is often a formula in the true causes, so only a plain sum counts for a sibling.
    """
    names = sample.numeric(n for n, role in left.gone.items() if role.role == "outcome" and role.reason != "restated")
    closeness = dict(zip(names, abs(correlations(sample.matrix(names), y[:, None])[:, 0]), strict=True))
    close = sorted((name for name in names if closeness[name] >= MIN_TRACED_CORRELATION), key=lambda n: -closeness[n])
    for name in close[:MAX_TRACED]:
        found, reason = find_formula(sample, sample.numbers[name], left.free, ()), left.gone[name].reason
        if found and (found.kind == "sum" or reason != "sibling"):
            left.remove(Role(source, "outcome", reason) for source in found.columns if source not in baselines)
