"""How often a model of durations knows which of two cases has the event first."""

from ...models.responses.durations import DurationMetrics
from .scores import Measures, Scores


class Ordering(Scores):
    metrics: DurationMetrics

    def sentences(self) -> list[str]:
        key = "ordering" if self.metrics.beats_baseline else "ordering_no_better"
        return [self.voice.t.beside(__file__)(key, share=self.metrics.concordance, new=self.unseen)]

    def measures(self, metrics: DurationMetrics) -> Measures:
        t = self.voice.t.beside(__file__)
        return Measures(
            {t("concordance"): metrics.concordance, t("partial_loss"): metrics.partial_loss},
            [t("row_same_risk"), 0.5, metrics.baseline_partial_loss],
            {1: ".1%", 2: ".4f"},
        )
