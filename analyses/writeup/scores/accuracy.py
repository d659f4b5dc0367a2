"""How often a model of classes is right, and which cases it misses."""

from kaiki import SMALLEST_GROUP, Cell, Table

from ...models.responses.class_metrics import ClassMetrics
from ...numerics.arrays import weighted
from ..cases import counted
from ..voice import Voice
from .scores import Measures, Overfit, Scores

# Of two classes, one is rare under this share.
RARE_SHARE = 0.35
OVERFIT_GAP = 0.1
# A model that puts right under this share of the baseline's mistakes is little better.
SLIGHT_GAIN = 0.1


class Accuracy(Scores):
    metrics: ClassMetrics

    @property
    def is_slight(self) -> bool:
        return 1 - self.metrics.accuracy > (1 - SLIGHT_GAIN) * (1 - self.metrics.baseline_accuracy)

    def sentences(self) -> list[str]:
        t, metrics = self.voice.t.beside(__file__), self.metrics
        shares, usual = (metrics.accuracy, metrics.baseline_accuracy), int(self.voice.target.counts.argmax())
        # A whole percentage would hide a small difference, or pass for all.
        spec = ".1%" if abs(shares[0] - shares[1]) < 0.02 or any(0.99 < each < 1 for each in shares) else ".0%"
        accuracy, baseline = (t.format(_short_of_one(each), spec) for each in shares)
        if accuracy == baseline:
            key = "accuracy_no_better"
        elif metrics.beats_baseline:
            key = "accuracy_slightly_more" if self.is_slight else "accuracy"
        else:
            key = "accuracy_by_luck" if shares[0] > shares[1] else "accuracy_no_better"
        score = t(
            key, accuracy=accuracy, baseline=baseline, new=self.unseen, usual=self.voice.kind.outcome_names[usual]
        )
        return [score, self._missed(), "" if self.model.fit.is_searched else self._ranking()]

    def _missed(self) -> str:
        """A high accuracy can hide that most cases of a rare class are missed."""
        t, voice, totals = self.voice.t.beside(__file__), self.voice, [sum(row) for row in self.metrics.confusion]
        rare = totals.index(min(totals))
        if not SMALLEST_GROUP <= totals[rare] < RARE_SHARE * self.metrics.rows * 2 / len(totals):
            return ""
        found = self.metrics.confusion[rare][rare]
        key = "none_missed" if found == totals[rare] else "missed" if found else "all_missed"
        # Japanese repeats the counter, where English names the cases once.
        parts = {"found": found, "missed": totals[rare] - found}
        counts = {name: counted(voice, count) if t.language == "ja" else count for name, count in parts.items()}
        return t(key, members=voice.kind.members(rare, counted(voice, totals[rare])), **counts)

    def _ranking(self) -> str:
        t, auc, names = self.voice.t.beside(__file__), self.metrics.auc, self.voice.class_names
        if auc is None:
            return ""
        text = t.format(_short_of_one(auc), ".3f" if 0.99 < auc < 1 else ".2f")
        return t("auc" if len(names) == 2 else "auc_several", auc=text, event=names[1])

    def measures(self, metrics: ClassMetrics) -> Measures:
        t = self.voice.t.beside(__file__)
        return Measures(
            {t("share_right"): metrics.accuracy, t("log_loss"): metrics.log_loss, t("area"): metrics.auc},
            [t("row_commonest"), metrics.baseline_accuracy, metrics.baseline_log_loss, 0.5],
            {1: ".1%", 2: ".4f", 3: ".3f"},
        )

    def overfit(self) -> Overfit | None:
        fit, unseen = self.model.fit, self.metrics.accuracy

        def own_accuracy() -> float:
            is_right = fit.family.means(fit.linear_predictor).argmax(axis=0) == fit.response.codes
            return fit.frame.total(weighted(is_right, fit.frame.prior_weights)) / fit.frame.size

        seen = self.model.remembered("own accuracy", own_accuracy)
        found = Overfit("overfit_classes", seen, unseen, self.metrics.baseline_accuracy)
        return found if seen - unseen >= OVERFIT_GAP else None


def _short_of_one(value: float) -> float:
    """Only a perfect score may be rounded to one."""
    return value if value == 1 else min(value, 0.999)


def confusion(voice: Voice, metrics: ClassMetrics | None, key: str = "confusion") -> Table | None:
    if metrics is None:
        return None
    t, names = voice.t.beside(__file__), voice.class_names
    rows: list[list[Cell]] = [[name, *counts] for name, counts in zip(names, metrics.confusion, strict=True)]
    header = [t("actual"), *(t("predicted_as", level=name) for name in names)]
    rule = t("rule_binary", event=names[1]) if len(names) == 2 else t("rule_several")
    note = t.paragraph(t("correct", correct=metrics.correct, rows=metrics.rows, accuracy=metrics.accuracy), rule)
    return Table(t(key), header, rows, note=note)
