"""Place names, which are categories even when each has one row."""

import re

PREFECTURES = re.compile(
    r"(?:北海道|青森|岩手|宮城|秋田|山形|福島|茨城|栃木|群馬|埼玉|千葉|東京|神奈川|新潟|富山|石川|福井|山梨|長野|岐阜|静岡|愛知|三重"
    r"|滋賀|京都|大阪|兵庫|奈良|和歌山|鳥取|島根|岡山|広島|山口|徳島|香川|愛媛|高知|福岡|佐賀|長崎|熊本|大分|宮崎|鹿児島|沖縄)[都府県]?"
    r"|(?:hokkaido|aomori|iwate|miyagi|akita|yamagata|fukushima|ibaraki|tochigi|gu[nm]ma|saitama|chiba|tokyo|kanagawa"
    r"|niigata|toyama|ishikawa|fukui|yamanashi|nagano|gifu|shizuoka|aichi|mie|shiga|kyoto|osaka|hyogo|nara|wakayama"
    r"|tottori|shimane|okayama|hiroshima|yamaguchi|tokushima|kagawa|ehime|kochi|fukuoka|saga|nagasaki|kumamoto|oita"
    r"|miyazaki|kagoshima|okinawa)(?:[- ](?:ken|fu|to|prefecture))?"
)
OTHER_PLACES = re.compile(
    r"[^\d\s]{1,6}[市区]|札幌|仙台|横浜|名古屋|神戸|東北|関東|中部|近畿|関西|中国|四国|九州|全国|合計|総数|total"
)


def are_places(values: list[str]) -> bool:
    """`values` are folded. A code before the name, as in 13東京都, is allowed."""
    names = [re.sub(r"^\d+[_:.]?|(?<![a-z]) ", "", value) for value in values]
    places = sum(bool(PREFECTURES.fullmatch(name) or OTHER_PLACES.fullmatch(name)) for name in names)
    return places >= 0.9 * len(names)
