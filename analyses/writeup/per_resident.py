"""What a page calls the columns that were taken for each resident, and the sentence that says so."""

from dataclasses import replace

from kaiki import Translator

from ..roles.sizes import PerResident
from . import lexicon
from .headings import quoted
from .prose import Prose

NAMED, MYRIAD = 3, 10_000


def with_resident_labels(t: Translator, per: PerResident | None) -> Translator:
    """The same translator, in which 世帯数 is 人口100人あたりの世帯数. Short names stay as they are."""
    columns = {}
    for name, base in per.bases.items() if per else ():
        words, label = t.words(name), t.bare_label(name)
        if base == 100 and lexicon.says("residents", label):
            columns[name] = replace(
                words,
                label=str(t.beside(__file__)("share", label=Prose(t.language, columns=t.columns).label(name))),
                unit="%",
            )
        else:
            columns[name] = replace(words, label=str(resident_label(t, name, base)))
    return replace(t, columns={**t.columns, **columns})


def resident_label(t: Translator, column: str, residents: float, *, in_prose: bool = False) -> str:
    """What the column is called when it is told for so many residents."""
    label = str(t.label(column)) if in_prose else t.bare_label(column)
    return t.beside(__file__)(
        "label_one" if residents == 1 else "label", label=label, number=spoken_count(residents, t)
    )


def spoken_count(count: float, t: Translator) -> str:
    """In Japanese, 100,000 is 10万."""
    return f"{count / MYRIAD:,.0f}万" if t.language == "ja" and count >= MYRIAD else f"{count:,.0f}"


def explain_per_resident(t: Translator, per: PerResident | None) -> str:
    """Empty if nothing was divided."""
    if per is None:
        return ""
    names = [t.words(name).short if t.language == "ja" else quoted(t.words(name).short, "en") for name in per.bases]
    key = "divided" if len(names) <= NAMED else "divided_many"
    return t.beside(__file__)(key, columns=names, population=t.label(per.population))


def resident_headline(headline: str, t: Translator, per: PerResident | None) -> str:
    """For a title that calls the columns by their short names."""
    return t.beside(__file__)("headline", headline=headline) if per else headline
