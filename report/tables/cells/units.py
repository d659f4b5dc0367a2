"""Which words are units, and the unit in a column's name."""

import re
import unicodedata

from ..lexicon import load_lexicon

UNITS = load_lexicon("units")
CURRENCIES = UNITS.pattern("currencies")
SYMBOLS = UNITS.pattern("symbols")
WORDS = f"(?i:{UNITS.pattern('english_nouns')}s?|{UNITS.pattern('english_words')})"
MULTIPLIERS: dict[str, int] = UNITS.table("multipliers")
MULTIPLIER = f"[{''.join(MULTIPLIERS)}]"
JAPANESE = f"{MULTIPLIER}*{UNITS.pattern('japanese_counters')}|{MULTIPLIER}+|{UNITS.pattern('japanese_words')}"
SIMPLE = rf"(?:(?:{CURRENCIES})[kKMm]?|(?:{SYMBOLS}|{WORDS})(?:\^?[23])?|{JAPANESE})"
# These two are slow to compile, so that is left to their first use.
UNIT = rf"{SIMPLE}(?:(?: ?[/·・] ?| per | )(?:\d*{SIMPLE}|月|capita))*"
# In brackets or in a row of units there is less doubt, so single letters and scales count too.
BRACKETED_UNIT = (
    rf"{UNIT}|[KVNJ]|月|(?:in )?[$€£¥]?1,?000'?s?(?: {SIMPLE})?|in {UNIT}|per (?:km2|sq\.? ?km)"
    rf"|(?:100?(?=[万億])|1,?000)(?:{JAPANESE})|{MULTIPLIER}+(?:{SYMBOLS})"
)
NAME_WITH_BRACKETS = re.compile(
    r"(.+?)\s*[(（\[［【〔]\s*(?:(?:単位|unit)\s*[:：]?\s*)?([^()（）\[\]【】]+?)\s*[)）\]］】〕]"
)
SUFFIXES = {unit.lower(): unit for unit in UNITS.words("suffixes")} | UNITS.table("spelled_suffixes")
SYNONYMS: dict[str, str] = UNITS.table("synonyms")


def narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def is_unit(text: str) -> bool:
    return re.fullmatch(UNIT, narrow(text)) is not None


def unit_key(unit: str) -> str:
    """The form in which units are compared. The digit of m2 is 9, as it is in a cell's shape."""
    unit = narrow(unit).replace("m2", "m9").replace("m3", "m9")
    return SYNONYMS.get(unit, unit)


def tidy_unit(text: str) -> str:
    """Full-width letters and signs as ASCII, but ㎡ and ℃ as they were typed."""
    return re.sub("[！-～￥￡]", lambda wide: narrow(wide[0]), text).replace("\\", "¥").strip()


def stated_unit(cell: str) -> str | None:
    """The unit in a cell that holds nothing else, with or without brackets."""
    text = unbracketed(cell)
    # A plain number is none, unless it is a scale.
    if re.fullmatch(r"[\d.-]*", text) and "000" not in narrow(text)[-3:]:
        return None
    return tidy_unit(text).removeprefix("in ") if re.fullmatch(BRACKETED_UNIT, narrow(text)) else None


def unbracketed(cell: str) -> str:
    return re.sub(r"^[(（\[［【〔]\s*(.*?)\s*[)）\]］】〕]$", r"\1", cell)


def split_unit(name: str) -> tuple[str, str | None]:
    """The label and the unit in a column's name."""
    if (parts := NAME_WITH_BRACKETS.fullmatch(name)) and (unit := stated_unit(parts[2])):
        # "price (min)" is a minimum; only the name can say that minutes are meant.
        if unit != "min" or re.search(load_lexicon("measures").pattern("timed"), parts[1].lower()):
            return parts[1], unit
        return name, None
    if parts := re.fullmatch(r"(.+?)\s*([㎎㎏㎜㎝㎞㎡㎢㎥℃%％])", name):
        return parts[1].rstrip("_") or name, tidy_unit(parts[2])
    label, _, suffix = name.rpartition("_")
    # In price_per_kg and dose_mg_kg the last word is only a part of the unit.
    if label and suffix.lower() in SUFFIXES and label.rpartition("_")[2].lower() not in ("per", "of", "in", *SUFFIXES):
        is_count_of_periods = label.rpartition("_")[2].isdigit() or label.lower() in ("n", "num", "total")
        if not is_count_of_periods and suffix != "G":
            # A plural such as minutes is a part of the name: total_day_minutes is not total_day.
            return name if suffix.lower() in UNITS.words("naming_suffixes") else label, SUFFIXES[suffix.lower()]
    return name, None
