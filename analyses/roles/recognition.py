"""The rules in their order. Each sees only the columns that the earlier ones left."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np

from kaiki import Data

from ..numerics.arrays import Floats, Integers, Mask
from ..options import ModelOptions
from .bands import find_bands
from .codes import find_codes
from .derived import find_copies, find_counters, find_crossings, find_date_parts, find_flags, find_products
from .dummies import Dummies, find_dummies
from .experiments import find_experiment
from .labels import find_labels
from .leaks import remove_outcomes
from .remaining import Remaining
from .role import Role
from .roles import Roles
from .sample import Sample, rows_with_every_class, sampled_rows
from .sets import nested_sets, number_sets, with_finest_first, with_strongest_first, without_separable
from .siblings import find_baselines, mean_change
from .structure import Structure, find_structure, without_terms_for_persons
from .totals import find_totals
from .usable import usable_columns
from .wide import needless_twins
from .within import find_within

ROWS_PER_PREDICTOR = 10


def find_roles(
    data: Data,
    rows: Mask,
    y: Floats,
    options: ModelOptions,
    required: Sequence[str] = (),
    *,
    classes: Integers | None = None,
    weights: Floats | None = None,
    adapts: bool = True,
    fills_gaps: bool = True,
    seeks_treatment: bool = True,
) -> Roles:
    """`y` is the target as a number or as 0 and 1. It, the codes of its `classes` and the `weights` cover the `rows`.

    Columns that are `required` or named as features stay as they are, and so do all unless the model `adapts`.
    """
    structure = without_terms_for_persons(_structure(data, rows, y, options, required), data, rows)
    names, unused = usable_columns(
        data, rows, options, structure, required, weights=weights, fits_time=adapts, fills_gaps=fills_gaps
    )
    named = {*options.features, *required, *options.log, *options.categorical, *options.reference}
    left = Remaining(names, {*named, *structure.columns}, {role.column: role for role in unused})
    if not adapts or not names:
        return Roles(structure=structure, predictors=tuple(names), columns=_roles(data, options, structure, left, []))

    target, positions, groups, timeline = options.target, np.flatnonzero(rows), structure.groups, structure.timeline
    some = sampled_rows(data, positions, weights=weights)
    sample = Sample(data, positions[some])
    left.remove(Role(name, "unused", "identifier") for name in find_codes(sample, left.free))
    dummies = find_dummies(sample, left.free)
    sample, encoded = _with_categories(sample, dummies, left, [groups.column] if groups else [])
    telling = some if classes is None else rows_with_every_class(data, positions, classes, weights, some)
    values = data.frame[target].to_numpy()[sample.positions] if classes is None else classes[telling].astype(np.float64)
    baselines = find_baselines(target, left.names)
    closer = sample if telling is some else Sample(sample.data, positions[telling])
    relations = remove_outcomes(closer, values, classes is not None, target, baselines, left)
    labels = [
        *find_labels(sample, left.free, y[some]),
        *(name for name in sample.numeric(encoded) if name in left.free),
    ]
    experiment = None
    if seeks_treatment and not options.features:
        arms = [name for name in left.names if name in data.columns and name not in structure.columns]
        units = groups.codes[some] if groups else None
        experiment = find_experiment(sample, target, arms, left.names, baselines, units)
    treatments = [experiment.treatment] if experiment else []
    if experiment:
        left.kept |= {*treatments, *labels}
        left.remove(Role(name, "unused", "no_baseline") for name in left.names if name not in experiment.adjusters)
    categorical = {*labels, *options.categorical, *treatments}
    if timeline and timeline.columns[0] in left.names:
        left.remove(find_counters(sample, timeline.columns, timeline.clock[some], left.free))
    totals = _remove_derived(sample, structure, categorical, left)

    movable = [name for name in left.names if name not in (*structure.columns, *treatments)]
    numbers = [name for name in sample.numeric(movable) if name not in categorical]
    nested = nested_sets(sample, [name for name in movable if name not in numbers])
    for members in nested:
        for place, name in enumerate(members):
            left.put_before(name, members[place:])
    sets = [with_strongest_first(sample, y[some], members, totals) for members in number_sets(sample, numbers, totals)]
    sets = without_separable(sample, y[some], numbers, sets, totals)
    sets += [with_finest_first(sample, y[some], members) for members in nested]
    within = []
    if groups and groups.is_sample and groups.column not in left.names and weights is None:
        names = [name for name in movable if name in data.columns and (name in numbers or name not in sample.numbers)]
        within = find_within(data, positions, y, names, groups, timeline)
    found = [
        *(Role(name, "predictor", "label") for name in labels),
        *(Role(name, "predictor", "baseline") for name in baselines),
        *(
            Role(name, "predictor", "set", tuple(n for n in members if n != name))
            for members in sets
            for name in members
        ),
        *(Role(name, "treatment", "balanced") for name in treatments),
    ]
    baselines = [name for name in baselines if name in left.names]
    return Roles(
        structure=structure,
        predictors=tuple(left.names),
        columns=_roles(data, options, structure, left, found),
        relations=tuple(relations),
        baseline=mean_change(data, rows, target, baselines, weights) if classes is None else None,
        dummies=tuple(each for each in dummies if each.name in left.names and each.name not in data.columns),
        categorical=tuple(sample.numeric(categorical - set(options.categorical))),
        sets=tuple(sets),
        experiment=experiment,
        within=tuple(within),
    )


def _structure(data: Data, rows: Mask, y: Floats, options: ModelOptions, required: Sequence[str]) -> Structure:
    """The textbook model of a report mostly has the same rows and options as the searched one, and shares this."""
    shared = repr([getattr(options, name) for name in ModelOptions.__struct_fields__])
    if (key := ("structure", shared, tuple(required), crc32(rows.tobytes()), crc32(y.tobytes()))) not in data.memory:
        data.memory[key] = find_structure(data, rows, y, options, required)
    structure: Structure = data.memory[key]
    return structure


def _with_categories(
    sample: Sample, found: list[Dummies], left: Remaining, units: list[str]
) -> tuple[Sample, list[str]]:
    """With the columns that the dummies stand for. The table may hold one still, as a predictor or as its `units`."""
    data, encoded = sample.data, []
    for dummies in found:
        if not (source := dummies.source(sample, [*left.names, *units])):
            data, source = dummies.merged(data), dummies.name
            left.names.append(source)
            left.put_before(source, dummies.columns)
        left.remove(Role(name, "derived", "dummy", (source,)) for name in dummies.columns)
        encoded.append(source)
    return Sample(data, sample.positions) if found else sample, encoded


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
    # A product with a logarithm, a power or a dummy is an interaction with that column's source.
    bent = {name: role.related[0] for name, role in left.gone.items() if role.reason in ("logarithm", "power", "dummy")}
    for product in find_products(sample, [*numbers(), *bent]):
        sources = tuple(dict.fromkeys(bent.get(name, name) for name in product.related))
        left.remove([replace(product, reason="product" if len(sources) > 1 else "power", related=sources)])
    left.remove(find_crossings(sample, [name for name in left.names if name not in structure.columns]))
    left.remove(find_copies(sample, numbers()))
    left.remove(find_flags(sample, numbers()))
    left.remove(find_bands(sample, left.free, [name for name in numbers() if name not in structure.columns]))
    parts, totals = find_totals(sample, [name for name in numbers() if name not in structure.columns])
    left.remove(parts)
    if len(sample) < ROWS_PER_PREDICTOR * len(left.names):
        # So few rows would give the parts wild slopes against their total, which then stands for them all.
        for least, total in zip((role for role in parts if role.reason == "part"), totals, strict=True):
            members = (*total, least.column)
            left.remove(Role(name, "derived", "part", tuple(n for n in members if n != name)) for name in total[1:])
    return totals


def _roles(
    data: Data, options: ModelOptions, structure: Structure, left: Remaining, found: list[Role]
) -> dict[str, Role]:
    """Each column's role. Of those listed here, the last stands."""
    timeline, groups = structure.timeline, structure.groups
    roles = [
        *(Role(name, "unused", "excluded") for name in data.columns),
        *left.gone.values(),
        *([Role(data.name_column, "name", "names_rows")] if data.name_column else []),
        *(Role(name, "predictor", "named" if name in options.features else "other") for name in left.names),
        *(role for role in found if role.column in left.names),
        *(
            Role(name, "time", "ordered" if options.time is True else "named")
            for name in (timeline.columns if timeline else ())
        ),
        *([Role(groups.column, "unit", "repeated" if options.group is True else "named")] if groups else []),
        Role(options.target, "target", "named"),
    ]
    return {role.column: role for role in roles if role.column in data.columns}
