"""What a page calls the columns that were taken for each resident, and the sentence that says so."""

from dataclasses import replace

from kaiki import Translator

from ..roles.sizes import PerResident

NAMED = 3


def with_resident_labels(t: Translator, per: PerResident | None) -> Translator:
    """The same translator, in which 世帯数 is 人口100人あたりの世帯数. Short names stay as they are."""
    own, columns = t.beside(__file__), dict(t.columns)
    for name, base in per.bases.items() if per else ():
        columns[name] = replace(
            t.words(name), label=str(own("label", label=t.bare_label(name), per=own(f"per_{base}")))
        )
    return replace(t, columns=columns)


def explain_per_resident(t: Translator, per: PerResident | None) -> str:
    """Empty if nothing was divided."""
    if per is None:
        return ""
    names = [t.words(name).short for name in per.bases]
    key = "divided" if len(names) <= NAMED else "divided_many"
    return t.beside(__file__)(key, columns=names[:NAMED], count=len(names), population=t.label(per.population))


def resident_headline(headline: str, t: Translator, per: PerResident | None) -> str:
    """For a title that calls the columns by their short names."""
    return t.beside(__file__)("headline", headline=headline) if per else headline
