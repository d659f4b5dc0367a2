"""What a page calls the columns that were taken for each resident, and the sentence that says so."""

from dataclasses import replace

from kaiki import Translator

from ..roles.sizes import PerResident

NAMED, MYRIAD = 3, 10_000


def with_resident_labels(t: Translator, per: PerResident | None) -> Translator:
    """The same translator, in which 世帯数 is 人口100人あたりの世帯数. Short names stay as they are."""
    bases = per.bases.items() if per else ()
    columns = {name: replace(t.words(name), label=str(resident_label(t, name, base))) for name, base in bases}
    return replace(t, columns={**t.columns, **columns})


def resident_label(t: Translator, column: str, residents: float, *, in_prose: bool = False) -> str:
    """What the column is called when it is told for so many residents."""
    is_myriad = t.language == "ja" and residents >= MYRIAD
    number = f"{residents / MYRIAD:,.0f}万" if is_myriad else f"{residents:,.0f}"
    label = str(t.label(column)) if in_prose else t.bare_label(column)
    return t.beside(__file__)("label_one" if residents == 1 else "label", label=label, number=number)


def explain_per_resident(t: Translator, per: PerResident | None) -> str:
    """Empty if nothing was divided."""
    if per is None:
        return ""
    key, names = "divided" if len(per.bases) <= NAMED else "divided_many", [t.words(name).short for name in per.bases]
    return t.beside(__file__)(key, columns=names, count=len(names), population=t.label(per.population))


def resident_headline(headline: str, t: Translator, per: PerResident | None) -> str:
    """For a title that calls the columns by their short names."""
    return t.beside(__file__)("headline", headline=headline) if per else headline
