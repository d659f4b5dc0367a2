"""What a column's heading says about the structure of the rows."""

import re
import unicodedata
from functools import lru_cache

from .lexicon import any_of, listed


def _ending(kind: str, *, alone: bool = False) -> re.Pattern[str]:
    """A heading that ends in a noun of this kind, with or without a word for its number or name.

    Nouns with other senses count only `alone`: "class" may be a school's, and "ticket class" is not.
    """
    english, japanese = ("|".join(listed("headings", key)) for key in (kind, f"japanese_{kind}"))
    start, suffix = "^" if alone else "(?:^| )", r"(?: ?(?:id|no|nr|num|number|code|name|key))?"
    return re.compile(rf"{start}(?:{english}){suffix}$|(?:{japanese})(?:名|番号|コード|{suffix})$")


INDIVIDUAL = _ending("individuals")
ORGANIZATION = _ending("organizations", alone=True)
PLACE = _ending("places")
BLOCK = _ending("blocks", alone=True)
CODE = any_of("headings", "codes")
GLUED_CODE = any_of("headings", "glued_codes")
SURE_CODE, WORD_IN_ID = any_of("headings", "sure_codes"), any_of("headings", "words_in_id")
PART_OF_NAME = any_of("headings", "parts_of_names")
PLURAL = any_of("headings", "plurals")
ABOUT_A_UNIT = any_of("headings", "about_a_unit")
MEASURE = any_of("headings", "measures")
YEAR = any_of("headings", "years")
FISCAL_YEAR = any_of("headings", "fiscal_years")
MONTH = any_of("headings", "months")
QUARTER = any_of("headings", "quarters")
DAY = any_of("headings", "days")
HOUR = any_of("headings", "hours")
PERIOD = any_of("headings", "periods")
OCCASION = any_of("headings", "occasions")
AGE = any_of("headings", "ages")
LABEL = any_of("headings", "labels")
QUANTITY = any_of("headings", "quantities")
COUNT = any_of("headings", "counts")
FREQUENCY = any_of("headings", "frequencies")
SHARE = any_of("headings", "shares")
LOGARITHM = any_of("headings", "logarithms")


@lru_cache(maxsize=4096)
def words(heading: str) -> str:
    """Lower-case words without the unit: "patient id" for PatientID, patient_id and "Patient ID (required)"."""
    text = re.sub(r"(?<=.)\s*[(\[].*[)\]]$", "", unicodedata.normalize("NFKC", heading))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[\u3040-\u9fff])(?=[A-Za-z])", " ", text)
    return re.sub(r"[\W_]+", " ", text).strip().casefold()


def names_a_unit(heading: str) -> bool:
    return any(kind.search(words(heading)) for kind in (INDIVIDUAL, ORGANIZATION, PLACE))


def is_quantity(heading: str) -> bool:
    """Whether these `words` name an amount, a count or a time."""
    whole = (COUNT, OCCASION, PERIOD, YEAR, MONTH)
    is_sought = MEASURE.search(heading) or PLURAL.search(heading) or "date" in heading.split()
    return bool(is_sought or any(each.fullmatch(heading) for each in whole))


def is_logarithm(heading: str) -> bool:
    return any(LOGARITHM.search(text) for text in (words(heading), heading.casefold()))
