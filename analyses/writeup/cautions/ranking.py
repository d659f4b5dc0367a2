"""The cautions in order, so that the one that matters most can stand at the top of the page."""

from kaiki import Block, Details, Note

from ..voice import Voice
from .about_data import about_the_data
from .about_fit import about_the_fit
from .caution import Caution
from .reversals import reversals

# The section on prediction explains this one, so the list of cautions does not repeat it.
TOLD_WITH_PREDICTION = "no_better"


def alert(voice: Voice) -> Note | None:
    """The caution that changes most what the page says, if any does."""
    caution = next((each for each in _for_the_top(voice) if each.urgency), None)
    if caution is None:
        return None
    section = "prediction" if caution.code == TOLD_WITH_PREDICTION else "cautions"
    return Note(caution.warning or caution.text, caution.title, "caution", caution.remedy, link=section)


def other_warnings(voice: Voice) -> list[str]:
    """What the top of the page must say besides its alert."""
    top = alert(voice)
    return [each.mention for each in _for_the_top(voice) if each.mention and not (top and top.title == each.title)]


def _for_the_top(voice: Voice) -> list[Caution]:
    """Named rows, such as the prefectures, are no sample, and their ranking needs no prediction."""
    quiet = ("few_rows", "overfit", TOLD_WITH_PREDICTION) if voice.model.fit.frame.names is not None else ()
    return [each for each in _ranked(voice) if each.code not in quiet]


def cautions(voice: Voice) -> list[Block]:
    """Under a searched model, the failed checks that change nothing on the page are folded away at the end."""
    checks = {check.code for check in voice.model.verdicts if voice.model.fit.is_searched}
    blocks, minor = list[Block](), list[Block]()
    for caution in _ranked(voice):
        if caution.code != TOLD_WITH_PREDICTION:
            place = minor if caution.code in checks and not caution.urgency else blocks
            place.append(Note(caution.text, caution.title, "caution", caution.remedy))
            place += [caution.details] if caution.details else []
    folded = [Details(voice.t.beside(__file__)("minor", count=len(minor)), minor)] if minor else []
    return [*blocks, _usual(voice), *folded]


def _ranked(voice: Voice) -> list[Caution]:
    found = [*about_the_fit(voice), *reversals(voice), *about_the_data(voice)]
    return sorted(found, key=lambda caution: -caution.urgency)


def _usual(voice: Voice) -> Note:
    """The limit of any analysis of this kind. It is said once, and is no alarm."""
    t, model = voice.t.beside(__file__), voice.model
    if model.compared:
        code = "experiment"
    elif not (model.clear_claims or any(claim.evident_in for claim in model.claims)):
        code = "absence"
    else:
        code = "past" if model.covariance == "hac" else "association"
    more = "" if model.compared and len(model.predictors) == 1 else t(f"{code}_more")
    return Note(t.paragraph(t(code, target=voice.kind.topic), more), t(f"{code}_title"))
