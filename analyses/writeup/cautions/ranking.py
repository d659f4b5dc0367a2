"""The cautions in order, so that the one that matters most can stand at the top of the page."""

from kaiki import Block, Note

from ..voice import Voice
from .about_data import about_the_data
from .about_fit import about_the_fit
from .caution import Caution
from .reversals import reversals

# The section on prediction explains this one, so the list of cautions does not repeat it.
TOLD_WITH_PREDICTION = "no_better"


def alert(voice: Voice) -> Note:
    caution = _ranked(voice)[0]
    section = "prediction" if caution.code == TOLD_WITH_PREDICTION else "cautions"
    return Note(caution.warning or caution.text, caution.title, "caution", caution.remedy, link=section)


def other_warnings(voice: Voice) -> list[str]:
    """What the top of the page must say besides its alert."""
    return [caution.mention for caution in _ranked(voice)[1:] if caution.mention]


def cautions(voice: Voice) -> list[Block]:
    blocks: list[Block] = []
    for caution in _ranked(voice):
        if caution.code != TOLD_WITH_PREDICTION:
            blocks.append(Note(caution.text, caution.title, "caution", caution.remedy))
            blocks += [caution.details] if caution.details else []
    return blocks


def _ranked(voice: Voice) -> list[Caution]:
    found = [_usual(voice), *about_the_fit(voice), *reversals(voice), *about_the_data(voice)]
    return sorted(found, key=lambda caution: -caution.urgency)


def _usual(voice: Voice) -> Caution:
    """The limit of any analysis of this kind. It leads when nothing is more urgent."""
    t, model = voice.t.beside(__file__), voice.model
    if model.compared:
        code = "experiment"
    elif not any(association.is_clear for association in model.associations):
        code = "absence"
    else:
        code = "past" if model.covariance == "hac" else "association"
    warning = t(code, target=t.label(model.target))
    return Caution(code, 1, t(f"{code}_title"), t.paragraph(warning, t(f"{code}_more")), warning=warning)
