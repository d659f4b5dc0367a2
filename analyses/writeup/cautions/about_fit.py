"""Cautions about the model itself: the checks that failed, and how far its fit can be trusted."""

from collections.abc import Iterator

from ...models.checks import Check
from .. import performance
from ..voice import Voice
from .caution import Caution

MUCH_LOST, FEW_GROUPS = 1 / 6, 30
# These only qualify predictions, which a report that compares groups does not make.
ABOUT_PREDICTION = ("imbalance", "non_normal")


def about_the_fit(voice: Voice) -> Iterator[Caution]:
    t, model = voice.t.beside(__file__), voice.model
    yield from (_failed_check(voice, check) for check in model.verdicts if check.found and _is_news(voice, check))
    if model.fit.is_exact:
        yield Caution("exact", 9, t("exact_title"), t("exact", target=t.label(model.target)))
    elif not model.compared:
        yield from _overfit(voice) if performance.is_useful(voice) else [_no_better(voice)]
    if (groups := model.fit.frame.clusters) and groups.count < FEW_GROUPS:
        warning = t("few_groups", rows=model.rows_used, count=groups.count, column=t.label(groups.column))
        yield Caution("few_groups", 3, t("few_groups_title"), t.paragraph(warning, t("few_groups_more")), "", warning)


def _is_news(voice: Voice, check: Check) -> bool:
    model = voice.model
    if model.compared and check.code in ABOUT_PREDICTION:
        return False
    # Rows that sway the fit are the large misses, and have their own caution.
    is_swayed = any(each.code == "influential" and each.found and each.urgency(model.fit) for each in model.verdicts)
    return not (check.code == "non_normal" and is_swayed)


def _failed_check(voice: Voice, check: Check) -> Caution:
    t, fit = voice.t, voice.model.fit
    urgency = check.urgency(fit)
    return Caution(
        check.code,
        urgency,
        check.say(t, "title"),
        check.explanation(t, fit),
        # Named rows, such as prefectures, lack no date or group.
        "" if check.code == "row_order" and fit.frame.names is not None else check.remedy(t, fit),
        warning=check.warning(t, fit) if urgency else "",
        mention=check.say(t, "mention") if check.code == "influential" and urgency else "",
    )


def _no_better(voice: Voice) -> Caution:
    t = voice.t.beside(performance.__file__)
    return Caution("no_better", 5, t("no_better_title"), t("no_better"))


def _overfit(voice: Voice) -> Iterator[Caution]:
    """It stands at the top only if much of the model's lead over the baseline is lost."""
    t, scores = voice.t.beside(__file__), voice.kind.scores
    if found := scores.overfit():
        key, seen, unseen, baseline = found
        gap = t(key, fitted=t.format(1, ".0%") if seen == 1 else scores.share(seen), held_out=unseen)
        text, is_urgent = t.paragraph(gap, t("overfit_more")), seen - unseen >= MUCH_LOST * (seen - baseline)
        yield Caution("overfit", 6 * is_urgent, t("overfit_title"), text, warning=gap, mention=gap if is_urgent else "")
