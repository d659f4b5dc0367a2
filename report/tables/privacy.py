"""Recognizes the columns whose values must not be published. For text, a false alarm is better than a leak."""

import re

import numpy as np

from ..data import Privacy
from ..errors import fold
from .arrays import Floats
from .missing import YES_AND_NO
from .places import are_places
from .units import narrow

# From this many rows, 1, 2, 3 and so on is a row number whatever its heading.
LONG_SEQUENCE = 30

PEOPLE = (
    r"customer|client|user|member|employee|staff|patient|student|person|respondent|participant|applicant|author|owner"
    r"|manager|agent|teacher|doctor|buyer|seller|guest|contact|assignee|reviewer|sales ?(?:person|man|rep)|rep"
)
JAPANESE_PEOPLE = r"顧客|お客様|会員|社員|従業員|職員|患者|生徒|学生|児童|ユーザー?|担当|.+者"
RECORDS = rf"{PEOPLE}|account|order|invoice|serial|ticket|card|policy|passport|transaction|record|case|subject|session"
ID_HEADING = re.compile(
    rf"(?:^| )(?:id|uuid|guid|ssn|isbn|zip|zipcode|postcode)$|^id |(?:{RECORDS}|product|item|store|shop|row)id$"
    rf"|(?:{RECORDS}) ?(?:no|nr|num|number|code|key)$|(?:zip|postal|post) code|番号$|識別子|マイナンバー"
    rf"|(?:{JAPANESE_PEOPLE}|注文|伝票|受付|管理) ?(?:コード|no|cd)$"
)
ROW_HEADING = re.compile(
    r"|unnamed 0|column 1|no|nr|obs|observation|index|idx|row|row ?(?:names?|number|num|no)|seq|case|連番|通番|項番|行"
)
CODE_HEADING = re.compile(r"(?:^| )(?:code|cd)$|コード$")
NAME_HEADING = re.compile(
    rf"(?:^| )(?:name|names|surname|nickname|(?:user|first|last|full)name|login|password|token|nom|vorname|nombre)$"
    rf"|^(?:{PEOPLE})$|^name of|(?:ed|assigned) (?:by|to)$|氏名|名前|姓名|名字|苗字"
    r"|宛名|フリガナ|ふりがな|ニックネーム|パスワード"
    rf"|^[姓名]$|^(?:{JAPANESE_PEOPLE})名?$|(?:^| )(?:address|addr|street|ip|url)(?: |$)|住所|番地"
)
TEXT_HEADING = re.compile(
    r"(?:^| )(?:comment|note|remark|memo|feedback|description|message|review|text)s?(?: \d+)?$"
    r"|コメント|備考|メモ$|自由記[述入]|自由回答|感想|意見|要望|摘要|特記|所見|本文"
)
EMAIL_HEADING = re.compile(r"(?:^| )e? ?mail(?: address)?(?: \d+)?$|メール$|アドレス|メアド")
PHONE_HEADING = re.compile(
    r"(?:^| )(?:(?:tele|cell)?phone|tel|mobile|fax)(?: (?:no|num|number|\d+))?$|電話|携帯$|携帯番号|連絡先"
)
GROUP_HEADING = re.compile(
    r"(?:^| )(?:group|type|kind|class|category|level|grade|status|segment|sex|gender|species|variety|treatment|condition"
    r"|r[eé]gion|area|country|state|province|prefecture|county|city|town|district|station|branch|store|shop|site"
    r"|department|team|product|item|brand|model|plan|channel|industry|colou?r|size|month|quarter|season|weekday|day"
    r"|period|weather|result)(?: name)?$"
    r"|(?:区分|分類|種類|種別|性別|地域|地方|地区|都道府県|県|市|町村|国|駅|店|店舗|部署|部門|商品|製品|品目|品種|項目|産業"
    r"|業種|年代|年齢|階級|年度|月|曜日|期|季節|天気|結果|間取り|カテゴリー?|グループ|エリア|プラン|ランク)名?$"
)

EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.\w")
PHONE = re.compile(
    r"(?<![\d.-])(?:\+\d[\d ()-]{8,16}\d|\(?0\d{1,4}[-) ]+\d{1,4}[- ]\d{3,4}"
    r"|\(?\d{3}[-). ]+\d{3}[-. ]\d{4}|0\d{9,10})(?!\d)"
)
IDENTIFIER = re.compile(
    r"^(?!fy|cy)[a-z]{1,8}[-_#]?\d{3,}[a-z]?$|^(?=.*\d)(?=.*[a-f])[0-9a-f-]{8,}$|^〒?\d{3}-\d{4}$|^\d{3}-\d\d-\d{4}$"
    r"|https?://|^\d+(?:\.\d+){3}$|[市区町村].*\d+(?:丁目|番地|-\d)|^\d+ .+ (?:st|street|ave|avenue|rd|road)\b"
)
PERSON = re.compile(
    r"^(?:佐藤|鈴木|高橋|田中|伊藤|渡辺|山本|中村|小林|加藤|吉田|山田|佐々木|井上|木村|斎藤|斉藤|山崎|阿部|橋本|山下|石井|後藤)"
    r"(?!.*[市区町村店駅])|.(?:さん|様|氏|くん|ちゃん)$|^[一-龥]{1,3} [一-龥ぁ-ん]{1,3}$|^(?:mr|mrs|ms|dr)\.? "
    r"|\b(?:alice|bob|carol|david|dave|emma|james|john|jane|mary|michael|robert|sarah|smith|jones|johnson|williams"
    r"|taro|hanako|sato|suzuki|tanaka|takahashi|yamada)\b"
)


def heading_words(name: str) -> str:
    """The heading as lower-case words: "customer id" for CustomerID, customer_id and "Customer ID (required)"."""
    name = re.sub(r"(?<=.)\s*\(.*\)$", "", narrow(name))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=[\u3040-\u9fff])(?=[A-Za-z])", " ", name)
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


def is_code_heading(name: str) -> bool:
    return CODE_HEADING.search(heading_words(name)) is not None


def number_privacy(name: str, values: Floats) -> Privacy | None:
    heading, count = heading_words(name), len(values)
    spans_rows = count >= LONG_SEQUENCE and values[0] in (0, 1) and values[-1] - values[0] == count - 1
    if spans_rows and (np.diff(values) == 1).all():
        return "identifier"
    is_phone, is_id = PHONE_HEADING.search(heading), ID_HEADING.search(heading)
    if not (is_phone or is_id or ROW_HEADING.fullmatch(heading)):
        return None
    present = values[~np.isnan(values)]
    if not len(present) or (present % 1).any() or present.min() < 0:
        return None
    if is_phone and np.median(present) >= 1e6:
        return "phone"
    if is_id:
        # has_id is a flag.
        return "identifier" if present.max() > 1 else None
    return "identifier" if not is_phone and len(np.unique(present)) == len(present) else None


def text_privacy(name: str, levels: list[str], rows: int, too_many: bool) -> Privacy | None:
    """`levels` are the distinct values, or some of them when there are `too_many`; `rows` counts the filled cells."""
    heading, values = heading_words(name), [fold(level) for level in levels]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(pattern.search(value[:300]) is not None for value in values) / len(values)

    if not too_many and (set(values) <= YES_AND_NO or are_places(values)):
        return None
    if share(EMAIL) > 0.5 or EMAIL_HEADING.search(heading):
        return "email"
    if share(PHONE) > 0.5 or PHONE_HEADING.search(heading):
        return "phone"
    if TEXT_HEADING.search(heading) or is_prose(values):
        return "free_text"
    if share(EMAIL) or share(PHONE):
        return "email" if share(EMAIL) else "phone"
    is_group = GROUP_HEADING.search(heading) is not None
    if ID_HEADING.search(heading) or (NAME_HEADING.search(heading) and not is_group):
        return "identifier"
    mostly_unique = len(levels) > 0.8 * rows
    if share(IDENTIFIER) > 0.5 and (mostly_unique or not is_group):
        return "identifier"
    if not is_group and share(PERSON) >= 0.3:
        return "identifier"
    # With one row for each value, nothing shows that they are groups, unless the heading does or they are letters.
    if too_many or (mostly_unique and not is_group and not all(len(value) == 1 for value in values)):
        return (
            "free_text"
            if sum(value.count(" ") > 2 or len(value) > 40 for value in values) * 2 > len(values)
            else "identifier"
        )
    return None


def is_prose(values: list[str]) -> bool:
    def is_sentence(value: str) -> bool:
        wide = sum(character > "\u2fff" for character in value[:100])
        ends_sentence = value.endswith(("。", "です", "ます", "ました", "でした", "ません"))
        return len(value) + wide > 60 or ends_sentence or (value.count(" ") > 2 and value.endswith((".", "!", "?")))

    return sum(map(is_sentence, values)) * 3 > len(values)
