"""The what-if script's arithmetic on a fitted model, with no page around it."""

import pandas as pd
from samples import ROOT

from kaiki import Translator
from kaiki.analyses.writeup.voice import Voice
from kaiki.analyses.writeup.what_if import what_if_figure

PARTS = ROOT / "templates/theme/explainers/what-if.parts"
SOURCE = "".join(path.read_text(encoding="utf-8") for path in sorted(PARTS.glob("[124]-*.js")))
RUN = f"""([data, cases]) => {{
    const Explainers = {{ significant: String }};
    {SOURCE}
    return cases.map((chosen) => {{
        const [rate, values] = [predict(data, chosen), valuesOf(data, chosen)];
        const found = data.denominator ? inTargetUnits(data, values, rate) : rate;
        const unseen = unseenCombinations(data, (_, {{ first, second }}) => [first, second].sort(), values, chosen);
        const [low, high] = found.ends;
        return {{ ...found, values, unseen, prediction: found.estimates.at(-1), low, high }};
    }});
}}"""


def script_data(model):
    return what_if_figure(Voice(model, Translator("en"))).explainer.data


def in_panel(page, model, rows):
    """What the panel gives when a reader sets the columns that `rows` has."""
    data = script_data(model)

    def entry(each, row):
        value = row.get(each.variable.column)
        if pd.isna(value):
            return None
        return each.variable.levels.index(str(value)) if each.variable.levels else value

    cases = [[entry(each, row) for each in model.memory["scenario"].inputs] for row in rows.to_dict("records")]
    if "denominator" in data:
        cases = [[*case, size] for case, size in zip(cases, rows[model.exposure].tolist(), strict=True)]
    return pd.DataFrame(page.evaluate(RUN, [data, cases]))
