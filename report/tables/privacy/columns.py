"""Recognizes the columns whose values must not be published. For text, a false alarm is better than a leak."""

import re

import numpy as np

from ...core.data import Privacy
from ...core.errors import fold
from ..arrays import Floats
from ..cells.headings import heading_words
from ..cells.missing import YES_AND_NO
from ..hints import ColumnHints
from . import headings
from .places import are_places

# From this many rows, 1, 2, 3 and so on in the first column is a row number, unless its heading names a measure.
LONG_SEQUENCE = 30
LONG_NUMBER = 1000
# Widths count a Japanese character as two.
WIDEST_CHOICE = 32
WIDEST_LABEL = 60
MOST_CHOICES = 7

EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.\w")
PHONE = re.compile(
    r"(?<![\d.-])(?:\+\d[\d ()-]{8,16}\d|\(?0\d{1,4}[-) ]+\d{1,4}[- ]\d{3,4}"
    r"|\(?\d{3}[-). ]+\d{3}[-. ]\d{4}|0\d{9,10})(?!\d)"
)
IDENTIFIER = re.compile(
    r"^(?!fy|cy)[a-z]{1,8}[-_#]?\d{3,}[a-z]?$|^(?=.*\d)(?=.*[a-f])[0-9a-f-]{8,}$|^〒?\d{3}-\d{4}$|^\d{3}-\d\d-\d{4}$"
    r"|https?://|^\d+(?:\.\d+){3}$|[市区町村].*\d+(?:丁目|番地|-\d)|^\d+ .+ (?:st|street|ave|avenue|rd|road)\b"
)
BANK_ACCOUNT = re.compile(r"(?:普通|当座)(?:預金)?\W{0,3}\d{7}")
SURNAMES = (
    "佐藤|鈴木|高橋|田中|伊藤|渡辺|山本|中村|小林|加藤|吉田|山田"
    "|佐々木|井上|木村|斎藤|斉藤|山崎|阿部|橋本|山下|石井|後藤"
)
ADDRESSED_PERSON = re.compile(rf"(?:{SURNAMES}).{{0,4}}(?:さん|様|氏|先生)")
PERSON = re.compile(
    rf"^(?:\d+\W+)?(?:{SURNAMES})"
    r"(?!.*[市区町村店駅])|.(?:さん|様|氏|くん|ちゃん|先生)$|^[一-龥]{1,3} [一-龥ぁ-ん]{1,3}$|^(?:mr|mrs|ms|dr)\.? "
    r"|\b(?:alice|bob|carol|david|dave|emma|james|john|jane|mary|michael|robert|sarah|smith|jones|johnson|williams"
    r"|taro|hanako|sato|suzuki|tanaka|takahashi|yamada)\b"
)
CHOICE = re.compile(
    r"\b(?:(?:dis)?agree|(?:dis|un)?satisfied|(?:un)?likely|neutral|no opinion|not sure|not know|don't know)\b"
    r"|^(?:positive|negative|cellular|telephone|phone|e?-?mail|unknown|other|賛成|反対|普通|ふつう|その他|電話|メール)$"
    r"|そう思|[あ当]てはま|どちら(?:とも|でも|か)|[わ分]か(?:らない|りません)|(?:満足|不満)(?:です|である|している)?$"
)


def has_contact(cells: list[str]) -> bool:
    """Whether a cell is an e-mail address or a phone number."""
    return any(len(cell) < 80 and (PHONE.fullmatch(cell) or (EMAIL.match(cell) and " " not in cell)) for cell in cells)


def number_privacy(settings: ColumnHints, values: Floats) -> Privacy | None:
    heading = heading_words(settings.name)
    if counts_rows(values) and is_row_heading(heading, settings, len(values)):
        return "identifier"
    if headings.WHEREABOUTS_HEADING.fullmatch(heading):
        return "identifier"
    if headings.HOLDING_HEADING.search(heading) and np.fmin.reduce(values) >= LONG_NUMBER:
        return "identifier"
    is_phone, is_id = headings.PHONE_HEADING.search(heading), headings.ID_HEADING.search(heading)
    is_index = settings.first_column == "unnamed"
    if not (is_phone or is_id or is_index or headings.ROW_HEADING.fullmatch(heading)):
        return None
    present = values[~np.isnan(values)]
    if not len(present) or (present % 1).any() or present.min() < 0:
        return None
    if is_phone and np.median(present) >= 1e6:
        return "phone"
    if is_id:
        # has_id is a flag.
        return "identifier" if present.max() > 1 else None
    # An empty corner cell stands above pandas' index, which may restart, or above the years of a time series.
    if is_phone or (is_index and present.min() >= 1800 and present.max() <= 2200):
        return None
    restarts = is_index and list(present[:2]) == [0, 1]
    return "identifier" if restarts or len(np.unique(present)) == len(present) else None


def counts_rows(values: Floats) -> bool:
    spans_rows = len(values) > 2 and values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return bool(spans_rows and (np.diff(values) == 1).all())


def is_row_heading(heading: str, settings: ColumnHints, rows: int) -> bool:
    """Whether 1, 2, 3 and so on under this heading numbers the rows, and is not a count of days, say."""
    if headings.INDIVIDUAL_HEADING.fullmatch(heading):
        return True
    # R calls the row names X when it reads its own file back.
    is_measure = settings.unit or (headings.MEASURE_HEADING.search(heading) and settings.name != "X")
    return settings.first_column is not None and rows >= LONG_SEQUENCE and not is_measure


def text_privacy(name: str, levels: dict[str, int], rows: int, too_many: bool) -> Privacy | None:
    """`levels` counts each value, or some of them when there are `too_many`; `rows` counts the filled cells."""
    heading, values = heading_words(name), [fold(level) for level in levels]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(pattern.search(value[:300]) is not None for value in values) / len(values)

    if not too_many and (set(values) <= YES_AND_NO or are_places(values) or are_choices(values)):
        return None
    if share(EMAIL) > 0.5 or (headings.EMAIL_HEADING.search(heading) and share(re.compile(r"[@.\d]"))):
        return "email"
    if share(PHONE) > 0.5 or (headings.PHONE_HEADING.search(heading) and share(re.compile(r"\d\d"))):
        return "phone"
    if headings.TEXT_HEADING.search(heading) or is_prose(values):
        return "free_text"
    if share(EMAIL) or share(PHONE):
        return "email" if share(EMAIL) else "phone"
    if share(BANK_ACCOUNT) or share(ADDRESSED_PERSON):
        return "identifier"
    if headings.HOLDING_HEADING.search(heading) and share(re.compile(r"\d{3}")):
        return "identifier"
    is_group = headings.GROUP_HEADING.search(heading) is not None
    if headings.ID_HEADING.search(heading) or (headings.NAME_HEADING.search(heading) and not is_group):
        return "identifier"
    mostly_unique = len(levels) > 0.8 * rows
    if share(IDENTIFIER) > 0.5 and (mostly_unique or not is_group):
        return "identifier"
    if not is_group and share(PERSON) >= 0.3:
        return "identifier"
    # With one row for each value, nothing shows that they are groups, unless the heading does or they are letters.
    if too_many or (mostly_unique and not is_group and not all(len(value) == 1 for value in values)):
        return "free_text" if sum(map(is_phrase, values)) * 2 > len(values) else "identifier"
    # Among answers such as "no" and "nothing", phrases that each occur once are in someone's own words.
    own_words = sum(count == 1 and is_phrase(level) for level, count in levels.items())
    return "free_text" if not is_group and own_words >= max(2, len(levels) / 3) else None


def width(value: str) -> int:
    return len(value) + sum(character > "\u2fff" for character in value[:100])


def are_choices(values: list[str]) -> bool:
    """The fixed answers of a questionnaire, which may be whole sentences."""
    return len(values) <= MOST_CHOICES and all(width(each) <= WIDEST_CHOICE and CHOICE.search(each) for each in values)


def is_phrase(value: str) -> bool:
    is_japanese_phrase = len(value) > 6 and re.search("[一-龥ァ-ー][がをにはもで].", value) is not None
    return (value.count(" ") > 2 or len(value) > 40 or is_japanese_phrase) and not CHOICE.search(fold(value))


def is_prose(values: list[str]) -> bool:
    def is_sentence(value: str) -> bool:
        ends_japanese = value.endswith(("。", "です", "ます", "ました", "でした", "ません"))
        ends_english = value.count(" ") > 2 and value.endswith((".", "!", "?"))
        return width(value) > WIDEST_LABEL or ends_japanese or ends_english

    return sum(map(is_sentence, values)) * 3 > len(values)
