"""Every check that was run on a model, with its verdict and its evidence."""

from kaiki import Block, Cell, Details, Table, Verdict

from ..voice import Voice


def checks_table(voice: Voice) -> Block:
    """Folded away if every check passed."""
    t, model = voice.t.beside(__file__), voice.model
    rows: list[list[Cell]] = [
        [
            check.say(t, "assumption"),
            Verdict(not check.found, t("found" if check.found else "passed")),
            check.evidence(t, model.fit),
        ]
        for check in model.verdicts
    ]
    table = Table(t("checks_caption"), [t("check"), t("verdict"), t("measure")], rows, note=t("checks_note"))
    return table if any(check.found for check in model.verdicts) else Details(t("all_passed", count=len(rows)), [table])
