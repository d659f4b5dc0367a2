"""What the table shows of a rate, a share, a scale, a duration or a survey, before anything is adjusted."""

from collections.abc import Sequence

import numpy as np

from kaiki import SMALLEST_GROUP, Block, Cell, Table, count_people

from ..models.frame.variables import Variable
from ..numerics.arrays import Floats, Mask, weighted
from .voice import Voice

MAX_GROUPS, MAX_TABULATED, MAX_COLUMNS = 5, 12, 12


def observed(voice: Voice) -> Sequence[Block | None]:
    """By the groups that the report compares, or else by those of its strongest finding."""
    blocks, is_weighted = voice.kind.observed(), voice.measure.sampling_weights
    blocks = blocks or ([means_table(voice)] if is_weighted and voice.model.compared else [])
    return [*blocks, _weighting_table(voice) if is_weighted else None]


def groups_of(voice: Voice, most: int) -> tuple[str, dict[str, Mask]]:
    """A heading, and the rows of each group by its name. With no suitable column, all rows are one group."""
    t, model = voice.t.beside(__file__), voice.model
    names = [model.compared, *(claim.id for claim in model.clear_claims if claim.kind == "link")]
    for variable in (model.fit.frame.variables[name] for name in names if name and name in model.fit.frame.variables):
        groups = _levels(voice, variable)
        if len(groups) > 1 and (len(groups) <= most or variable.name == model.compared):
            largest = sorted(groups, key=lambda name: -groups[name].sum())[:most]
            return voice.title(variable), {name: rows for name, rows in groups.items() if name in largest}
    return "", {t("all"): np.ones(model.fit.frame.rows, dtype=bool)}


def _levels(voice: Voice, variable: Variable) -> dict[str, Mask]:
    """Those that enough people have, for a category or a number with two values."""
    frame = voice.model.fit.frame
    if variable.can_bend or variable.private or variable.part:
        return {}
    if variable.levels:
        groups = {voice.level(variable, level): variable.values == code for code, level in enumerate(variable.levels)}
    else:
        known = True if variable.gaps is None else ~variable.gaps
        groups = {
            voice.point(variable, float(variable.in_units(x))): (variable.values == x) & known for x in variable.bounds
        }
    least = SMALLEST_GROUP if frame.people else 1
    sizes = {
        name: count_people(rows.astype(np.intp), 2, frame.persons, frame.weights)[1] for name, rows in groups.items()
    }
    return {name: rows for name, rows in groups.items() if sizes[name] >= least}


def means_table(voice: Voice) -> Table | None:
    """None without groups, since the opening has the mean of all."""
    t, frame, target = voice.t.beside(__file__), voice.model.fit.frame, voice.target
    heading, groups = groups_of(voice, MAX_TABULATED)
    if not heading:
        return None
    exposure, values = frame.exposure, target.in_units(target.outcomes[target.main_outcome])
    rows: list[list[Cell]] = []
    for name, own in groups.items():
        mean = float(np.average(values, weights=weighted(1.0 * own, frame.fit_weights)))
        denominator = [] if exposure is None else [frame.total(exposure * own)]
        rows.append([name, int(frame.total(own)), *denominator, mean * voice.scale])
    header = [
        heading,
        t("cases"),
        *([] if exposure is None else [t("denominator")]),
        voice.kind.measured(target.main_outcome),
    ]
    return Table(t("means", target=t.label(target.name)), header, rows, note=t("unadjusted"))


def _weighting_table(voice: Voice) -> Table:
    t, frame, target = voice.t.beside(__file__), voice.model.fit.frame, voice.target
    assert frame.sampling_weights is not None
    plain = weighted(np.ones(frame.rows), frame.weights)
    both, everyone = (plain, plain * frame.sampling_weights), np.zeros(frame.rows, np.intp)
    means = [target.means_by(everyone, weighted(each, frame.exposure))[target.main_outcome, 0] for each in both]
    rows: list[list[Cell]] = [
        [voice.kind.measured(target.main_outcome), *(float(mean) * voice.scale for mean in means)]
    ]
    shown = [each for each in frame.variables.values() if not (each.part or each.private or each.origin)]
    for variable in shown[:MAX_COLUMNS]:
        known = True if variable.gaps is None else ~variable.gaps
        for name, values in _described(voice, variable):
            rows.append([name, *(float(np.average(values, weights=each * known)) for each in both)])
    effective = round(frame.size**2 / frame.total(np.square(frame.sampling_weights)))
    note = t("weighting_note", rows=frame.size, effective=effective)
    return Table(t("weighting"), ["", t("unweighted"), t("weighted")], rows, note=note)


def _described(voice: Voice, variable: Variable) -> list[tuple[str, Floats]]:
    """The values whose means describe it, with their names."""
    t = voice.t.beside(__file__)
    if not variable.levels:
        return [(t("mean", column=voice.title(variable)), variable.in_units(variable.values))]
    levels = list(_levels(voice, variable).items())[:MAX_TABULATED]
    return [(t("share", column=voice.name(variable), level=name), 100.0 * rows) for name, rows in levels]
