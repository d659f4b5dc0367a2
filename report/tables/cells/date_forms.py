"""The ways to write a date, as patterns that both Python and Arrow understand. They expect NFKC text."""

import re

from ..lexicon import load_lexicon

DATES = load_lexicon("dates")
FULL_ERAS: dict[str, int] = DATES.table("eras")
# An era is also written as its first character, or as its initial in Roman letters.
ERAS = FULL_ERAS | {name[0]: year for name, year in FULL_ERAS.items()}
ERAS |= dict(zip("mtshr", FULL_ERAS.values(), strict=True))
MONTHS = {name: number for number, full in enumerate(DATES.words("months"), 1) for name in (full, full[:3])}
MONTHS["sept"] = 9

ERA = rf"(?P<era>{'|'.join(ERAS)})\.? ?(?P<year>\d\d?|元) ?"
MONTH_NAME = rf"(?P<month>{'|'.join(MONTHS)})\.?"
WEEKDAY_FIRST = f"(?:(?:{'|'.join(day[:3] for day in DATES.words('weekdays'))})[a-z]*,? )?"
DAY = r"(?P<day>\d\d?)"
KANJI_MONTH_AND_DAY = rf"(?P<month>\d\d?) ?月(?: ?{DAY} ?日)?"
TIME = (
    rf"(?: ?\([{''.join(DATES.words('japanese_weekdays'))}a-z曜祝・]+\))?"
    r"(?:(?:t|,? *)(?P<half_first>午前|午後)? ?(?P<hour>\d\d?)[:時](?:(?P<minute>\d\d?)分?)?"
    r"(?::?(?P<second>\d\d?(?:\.\d+)?)秒?)? ?(?P<half>am|pm|午前|午後)?"
    r" ?(?P<zone>z|jst|(?:utc|gmt)?(?:[-+]\d\d?(?::?\d\d)?)?))?"
)
FORMS = [
    rf"(?i)^{form}{TIME}$"
    for form in (
        rf"(?P<year>\d{{4}})[-/.] ?(?P<month>\d\d?)[-/.] ?{DAY}",
        rf"(?P<year>\d{{4}}) ?年 ?{KANJI_MONTH_AND_DAY}",
        rf"{ERA}[-/.] ?(?P<month>\d\d?)[-/.] ?{DAY}",
        rf"{ERA}(?:\(\d{{4}}\))?年度?(?: ?\(\d{{4}}(?:年度?)?\))?(?: ?{KANJI_MONTH_AND_DAY})?",
        rf"(?P<year>\d{{4}})(?:年度?)? ?\((?:{'|'.join(ERAS)})(?:\d\d?|元)(?:年度?)?\)(?:年度?)?",
        # Which of the first two parts is the day is decided for the whole column.
        r"(?P<first>\d\d?)[-/.] ?(?P<middle>\d\d?)[-/.] ?(?P<last>\d{4})",
        r"(?P<first>\d\d?)/(?P<middle>\d\d?)/(?P<last>\d\d?)",
        r"(?P<first>\d\d)[-.](?P<middle>\d\d)[-.](?P<last>\d\d)",
        rf"{WEEKDAY_FIRST}{DAY}(?:st|nd|rd|th|\.)?[- /]?{MONTH_NAME},?[- /]?(?P<year>\d{{4}}|\d\d)",
        rf"{WEEKDAY_FIRST}{MONTH_NAME}[- ](?:{DAY}(?:st|nd|rd|th)?,?[- ])?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[- /]{MONTH_NAME}(?:[- /]{DAY})?",
        r"(?P<year>\d{4})[-/m](?P<month>\d\d?)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
    )
]
# Not among the forms, since a few quarters are better as levels or headings. A fiscal quarter has no known start.
QUARTER_FORMS = [
    r"(?i)^(?P<year>\d{4})[- /]?q(?P<quarter>[1-4])$",
    r"(?i)^q(?P<quarter>[1-4])[- /](?P<year>\d{4})$",
    r"^(?P<year>\d{4})年 ?第(?P<quarter>[1-4])四半期$",
]


def looks_like_date(text: str) -> bool:
    # Patterns are compiled on first use, and most headings fail this cheap test.
    if (
        not re.search(r"\d ?[-/.年(]|[-/. ]\d{4}|元年|\d[a-zA-Z]{3}\d|\d{4}(?: [a-zA-Z]{3}|M\d)", text)
        or len(text) > 50
    ):
        return False
    return any(re.match(form, text) for form in FORMS)
