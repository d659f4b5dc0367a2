"""What a heading says about privacy. The patterns are searched for in the result of `heading_words`."""

import re

from ..lexicon import load_lexicon

words = load_lexicon("private_headings").pattern
people_words = load_lexicon("people").pattern


class Pattern:
    """A regular expression that is compiled on first use, because a table needs only a few of these."""

    def __init__(self, *alternatives: str) -> None:
        self.source = "|".join(alternatives)

    def matches(self, heading: str) -> bool:
        return re.search(self.source, heading) is not None


def _ending(english: str, japanese: str) -> str:
    return rf"(?:^| ){english}$|{japanese}$"


def _numbered(english: str, japanese: str) -> str:
    """Such as "patient no" and 患者番号."""
    return _ending(
        rf"{english} ?{words('number_words_en')}", rf"{japanese} ?{words('number_words_ja', 'number_words_en')}"
    )


_ROLE = words("roles_en", "roles_ja")

ROLE = Pattern(rf"^{_ROLE}(?:名| name)?$")
INDIVIDUAL = Pattern(rf"^(?:{_ROLE}|{words('individuals')})$")
PERSON_NAME = Pattern(rf"(?:^| ){words('person_names_en')}$", words("person_names_ja"))
NAME = Pattern(words("names"))
SECRET = Pattern(words("secrets"))

EMAIL = Pattern(_ending(words("email_en"), words("email_ja")))
PHONE = Pattern(_ending(rf"{words('phone_en')}(?: (?:{words('number_words_en')}|\d+))?", words("phone_ja")))
ADDRESS = Pattern(_ending(rf"{words('address_en')}(?: .*)?", words("address_ja")))
WHEREABOUTS = Pattern(rf"^{words('whereabouts')}$")
BIRTH = Pattern(words("birth"))
BIRTH_DATE = Pattern(words("birth_dates"))

PERSONAL_NUMBER = Pattern(
    _numbered(words("roles_en", "documents_en"), words("roles_ja", "documents_ja", "numbered_papers")),
    _ending(words("personal_numbers_en"), words("personal_numbers_ja")),
)
DOCUMENT = Pattern(_ending(words("documents_en"), words("documents_ja", "numbered_papers")))
NUMBERED_PAPER = Pattern(words("numbered_papers") + "$")
NUMBER = Pattern(rf" {words('number_words_en')}$")
RECORD = Pattern(rf"(?:^| ){words('records_en', 'barcodes')}(?: |$)", words("records_ja"))
IDENTIFIER = Pattern(
    _numbered(words("records_en", "individuals"), words("records_ja")),
    _ending(words("identifiers_en"), words("identifiers_ja")),
    "^id ",
)
# Such as PID and parcelid.
JOINED_ID = Pattern(rf"(?:^| )(?!{words('not_identifiers')}$)[a-z]+id$")
THING_CODE = Pattern(_numbered(words("things_en", "groups_en"), words("things_ja", "groups_ja")))
ROW_NUMBER = Pattern(rf"^{words('row_numbers')}?$")

MEASURE = Pattern("^[ntx]$", rf"(?:^| ){words('measures_en', 'scales_en')}s?(?: |$)", words("measures_ja"))
AMOUNT = Pattern(
    r"^[xy]?[ \d]*$",
    rf"(?:^| ){words('amounts_en', 'measures_en', 'scales_en')}s?(?: |$)",
    words("amounts_ja"),
    words("measures_ja") + "$",
)
FREE_TEXT = Pattern(rf"(?:^| ){words('text_en')}s?(?: \d+)?$", words("text_anywhere"))
GROUP = Pattern(_ending(rf"{words('groups_en')}(?: name)?", rf"{words('groups_ja')}名?"))
THING = Pattern(_ending(rf"{words('things_en', 'scales_en')}(?: name)?", rf"{words('things_ja')}名?"))


def about_people(key: str) -> Pattern:
    """The words that lexicon/people.toml lists under KEY_en and KEY_ja."""
    return Pattern(rf"(?:^| ){people_words(f'{key}_en')}(?: |$)", people_words(f"{key}_ja"))


_SUBJECT_EN, _SUBJECT_JA = people_words("subjects_en"), people_words("subjects_ja")

SUBJECT = Pattern(_numbered(_SUBJECT_EN, _SUBJECT_JA), "^(?:subject|subj|u?subjid|症例|被験者)$")
PLAIN_ID = Pattern("^(?:id|番号)$")
PLAIN_NAME = Pattern("^(?:name|名前|player|選手名?)$")
COUNT, PERIOD, PLACE = (Pattern(f"^{people_words(key)}$") for key in ("counts", "periods", "places"))
