"""The rules in their order. Each sees only the columns that the earlier ones left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from kaiki import Data

from ..numerics.arrays import Floats, Integers, Mask
from ..options import ModelOptions
from .derived import find_curves, find_date_parts, find_products
from .dummies import Dummies, find_dummies
from .experiments import Experiment, find_experiment
from .labels import find_labels
from .outcomes import formulas, restatements
from .role import Relation, Role
from .roles import Roles
from .sample import Sample, sampled_rows
from .sets import nested_sets, number_sets
from .siblings import find_baselines, find_siblings, mean_change
from .structure import Structure, find_structure
from .totals import find_totals
from .usable import usable_columns
from .wide import needless_twins
from .within import find_within


@dataclass
class Remaining:
    """The columns that are still predictors, and the roles of those that are not."""

    names: list[str]
    kept: set[str]
    """Those that no rule may take: the groups, the time, and whatever an option names."""
    gone: dict[str, Role] = field(default_factory=dict)

    @property
    def free(self) -> list[str]:
        return [name for name in self.names if name not in self.kept]

    def remove(self, roles: Iterable[Role]) -> bool:
        """Whether any column left. None does if the model would then have no predictor."""
        free = set(self.free)
        leaving = {role.column: role for role in roles if role.column in free}
        if not 0 < len(leaving) < len(self.names):
            return False
        self.names = [name for name in self.names if name not in leaving]
        self.gone |= leaving
        return True


def find_roles(
    data: Data,
    rows: Mask,
    y: Floats | Integers,
    options: ModelOptions,
    required: Sequence[str] = (),
    *,
    fills_gaps: bool = True,
    seeks_treatment: bool = True,
) -> Roles:
    """`y` has a number, or the whole-number code of a class, for each of the chosen `rows`.

    The columns that are `required` or named as features stay as they are. `options` must have exact names.
    """
    has_classes, target, positions = y.dtype.kind == "i", options.target, np.flatnonzero(rows)
    score: Floats = (y == np.bincount(y.astype(np.intp)).argmax() if has_classes else y).astype(np.float64)
    structure = find_structure(data, rows, score, options, required)
    names, unused = usable_columns(data, rows, options, structure, required, fits_time=True, fills_gaps=fills_gaps)
    named = {*options.features, *required, *options.log, *options.categorical, *options.reference}
    left = Remaining(names, {*named, *structure.columns}, {role.column: role for role in unused})
    some = sampled_rows(data, positions)
    sample = Sample(data, positions[some])
    dummies = find_dummies(sample, left.free)
    sample, encoded = _with_categories(sample, dummies, left)
    values = y[some].astype(np.float64) if has_classes else data.frame[target].to_numpy()[sample.positions]
    baselines = find_baselines(target, left.names)
    left.remove(find_curves(sample, left.names))
    relations = _remove_outcomes(sample, values, has_classes, target, baselines, left)
    labels = [*find_labels(sample, left.free), *(name for name in sample.numeric(encoded) if name in left.free)]
    groups, timeline = structure.groups, structure.timeline
    experiment = None
    if seeks_treatment and not options.features:
        experiment = find_experiment(sample, target, left.names, baselines, groups.codes[some] if groups else None)
    if experiment:
        left.kept |= {experiment.treatment, *labels}
        left.remove(Role(name, "unused", "no_baseline") for name in left.names if name not in experiment.adjusters)
    categorical = {*labels, *options.categorical, *([experiment.treatment] if experiment else [])}
    totals = _remove_derived(sample, structure, categorical, left)

    apart = {*structure.columns, *([experiment.treatment] if experiment else [])}
    numbers = [name for name in sample.numeric(left.names) if name not in apart | categorical]
    categories = [name for name in left.names if name not in (*apart, *numbers)]
    sets = [*number_sets(sample, numbers, totals), *nested_sets(sample, categories)]
    within = []
    if groups and groups.is_sample and groups.column not in left.names:
        within = find_within(data, positions, score, numbers, groups, timeline.clock if timeline else None)
    reasons = dict.fromkeys(labels, "label") | dict.fromkeys(baselines, "baseline")
    return Roles(
        structure=structure,
        predictors=tuple(left.names),
        columns={name: _role(name, options, structure, left, experiment, reasons, sets) for name in data.columns},
        relations=tuple(relations),
        baseline=None if has_classes else mean_change(data, rows, target, [n for n in baselines if n in left.names]),
        dummies=tuple(each for each in dummies if each.name in left.names),
        categorical=tuple(sample.numeric(categorical - set(options.categorical))),
        sets=tuple(sets),
        experiment=experiment,
        within=tuple(within),
    )


def _with_categories(sample: Sample, found: list[Dummies], left: Remaining) -> tuple[Sample, list[str]]:
    """With the columns that the dummies stand for. The table may hold one of them still."""
    data, encoded = sample.data, []
    for dummies in found:
        if not (source := dummies.source(sample, left.names)):
            data, source = dummies.merged(data), dummies.name
            left.names.append(source)
        left.remove(Role(name, "derived", "dummy", (source,)) for name in dummies.columns)
        encoded.append(source)
    return Sample(data, sample.positions) if found else sample, encoded


def _remove_outcomes(
    sample: Sample, y: Floats, has_classes: bool, target: str, baselines: list[str], left: Remaining
) -> list[Relation]:
    """A formula is told even if its parts have to stay, for want of any other predictor."""

    def remove(relation: Relation, names: Iterable[str]) -> bool:
        return left.remove(Role(name, "outcome", relation.kind) for name in names)

    if not left.free:
        return []
    found = restatements(sample, y, left.free, has_classes=has_classes)
    relations = [relation for relation in found if remove(relation, relation.columns)]
    if not has_classes or y.max() == 1:
        for relation, leaving in formulas(sample, y, target, left.names, {*left.kept, *baselines}):
            if has_classes and relation.kind == "formula":
                break
            if remove(relation, leaving) or len(relation.columns) > 1:
                relations.append(relation)
    siblings = Relation(
        "sibling", tuple(name for name in find_siblings(sample, target, left.names) if name in left.free)
    )
    relations += [siblings] * remove(siblings, siblings.columns)
    # What was worked out from an outcome is one too.
    for name, role in left.gone.items():
        if role.role == "derived" and (source := left.gone.get(role.related[0])) and source.role == "outcome":
            left.gone[name] = Role(name, "outcome", source.reason)
    return relations


def _remove_derived(
    sample: Sample, structure: Structure, categorical: set[str], left: Remaining
) -> list[tuple[str, ...]]:
    """Returns each total with its remaining parts."""

    def numbers() -> list[str]:
        return [name for name in left.names if name not in categorical]

    if not left.free:
        return []
    for date in left.names:
        if sample.data.columns[date].type == "date":
            left.remove(find_date_parts(sample, date, left.free))
    left.remove(Role(name, "unused", "twin") for name in needless_twins(sample, numbers(), sorted(left.kept)))
    left.remove(find_products(sample, numbers()))
    parts, totals = find_totals(sample, [name for name in numbers() if name not in structure.columns])
    left.remove(parts)
    return totals


def _role(
    name: str,
    options: ModelOptions,
    structure: Structure,
    left: Remaining,
    experiment: Experiment | None,
    reasons: dict[str, str],
    sets: list[tuple[str, ...]],
) -> Role:
    if name == options.target:
        return Role(name, "target", "named")
    if structure.groups and name == structure.groups.column:
        return Role(name, "unit", "named" if isinstance(options.group, str) else "repeated")
    if name in structure.columns:
        return Role(name, "time", "ordered" if options.time is True else "named")
    if experiment and name == experiment.treatment:
        return Role(name, "treatment", "balanced")
    if name not in left.names:
        return left.gone.get(name, Role(name, "unused", "excluded"))
    if members := next((members for members in sets if name in members), None):
        return Role(name, "predictor", "set", tuple(member for member in members if member != name))
    return Role(name, "predictor", "named" if name in options.features else reasons.get(name, "other"))
