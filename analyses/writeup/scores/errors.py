"""The held-out errors of a number."""

import numpy as np

from ...models.responses.numbers import NumberMetrics
from .. import amounts
from .scores import Measures, Overfit, Scores

# Removing this share of the squared error shortens the typical miss by under a tenth.
SLIGHT_GAIN = 0.15
OVERFIT_GAP = 0.15
CYCLES = {24: "last_day", 7: "last_week", 52: "last_year", 12: "last_year", 4: "last_year"}


class Errors(Scores):
    metrics: NumberMetrics

    @property
    def is_slight(self) -> bool:
        return self.metrics.r_squared < SLIGHT_GAIN

    def sentences(self) -> list[str]:
        t, voice, errors = self.voice.t.beside(__file__), self.voice, self.metrics
        is_exact = self.model.fit.is_exact or errors.rmse < amounts.ALL_BUT_EXACT * errors.baseline_rmse
        sizes = [0.0 if is_exact else errors.rmse, errors.baseline_rmse]
        digits = 2 if sizes[0] < 0.9 * sizes[1] else 3
        if voice.target.logged:
            error, baseline = (f"{amounts.significant(100 * np.expm1(min(size, 20)), digits)}%" for size in sizes)
        else:
            error, baseline = (voice.difference(amounts.significant(voice.scale * size, digits)) for size in sizes)
        if error == baseline:
            key = "misses_no_better"
        elif errors.beats_baseline:
            key = "misses_slightly_less" if self.is_slight else "misses"
        else:
            key = "misses_by_luck" if sizes[0] < sizes[1] else "misses_no_better"
        sentences: list[str] = [
            t(key, error=voice.kind.in_full(error), baseline=baseline, new=self.unseen, guess=t(f"guess_{self._guess}"))
        ]
        # Going forward, the average to beat is that of the past, which a trend leaves behind.
        if errors.beats_baseline and errors.baseline == "mean" and errors.split != "forward":
            sentences.append(t("explained", share=self.share(errors.r_squared), target=voice.kind.brief_subject()))
        return sentences

    @property
    def _guess(self) -> str:
        """The previous cycle goes by its everyday name, where it has one."""
        timeline, baseline = self.model.fit.frame.timeline, self.metrics.baseline
        cycle = timeline.period if timeline and timeline.is_date and baseline == "last_season" else None
        return CYCLES.get(cycle or 0, baseline)

    def measures(self, metrics: NumberMetrics) -> Measures:
        t, voice = self.voice.t.beside(__file__), self.voice
        return Measures(
            {t("rmse"): voice.scale * metrics.rmse, t("reduction"): metrics.r_squared},
            [t(f"row_{metrics.baseline}"), voice.scale * metrics.baseline_rmse, 0.0],
            {2: ".1%"},
            voice.kind.error_note(),
        )

    def overfit(self) -> Overfit | None:
        fit, unseen = self.model.fit, max(self.metrics.r_squared, 0)
        is_comparable = self.metrics.split != "forward" and fit.matrix.constant is not None
        is_worse = is_comparable and fit.explained - unseen >= OVERFIT_GAP
        return Overfit("overfit", fit.explained, unseen) if is_worse else None
