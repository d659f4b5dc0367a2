"""Japan's prefectures, however a table spells them."""

import re
from typing import NamedTuple

from .errors import fold


class Prefecture(NamedTuple):
    code: int
    """From 1 to 47, as in JIS X 0401."""
    japanese: str
    """Without 都, 府 or 県."""
    english: str


_NAMES = """
北海道 Hokkaido 青森 Aomori 岩手 Iwate 宮城 Miyagi 秋田 Akita 山形 Yamagata 福島 Fukushima 茨城 Ibaraki 栃木 Tochigi
群馬 Gunma 埼玉 Saitama 千葉 Chiba 東京 Tokyo 神奈川 Kanagawa 新潟 Niigata 富山 Toyama 石川 Ishikawa 福井 Fukui
山梨 Yamanashi 長野 Nagano 岐阜 Gifu 静岡 Shizuoka 愛知 Aichi 三重 Mie 滋賀 Shiga 京都 Kyoto 大阪 Osaka 兵庫 Hyogo
奈良 Nara 和歌山 Wakayama 鳥取 Tottori 島根 Shimane 岡山 Okayama 広島 Hiroshima 山口 Yamaguchi 徳島 Tokushima
香川 Kagawa 愛媛 Ehime 高知 Kochi 福岡 Fukuoka 佐賀 Saga 長崎 Nagasaki 熊本 Kumamoto 大分 Oita 宮崎 Miyazaki
鹿児島 Kagoshima 沖縄 Okinawa
"""
PREFECTURES = [Prefecture(code, *pair) for code, pair in enumerate(re.findall(r"(\S+) (\S+)", _NAMES), 1)]
_BY_NAME = {name: each for each in PREFECTURES for name in (each.japanese, each.english.lower())}
_BY_NAME["gumma"] = _BY_NAME["gunma"]
CODE_OR_PADDING = re.compile(r"^\d+[_:.]?|(?<![a-z]) ")
SUFFIX = re.compile(r"[都府県]$|[- ](?:ken|fu|to|prefecture)$")


def find_prefecture(text: str) -> Prefecture | None:
    """The prefecture that is written as 東京都, 東京, 13東京都 or Tokyo."""
    name = CODE_OR_PADDING.sub("", fold(text))
    return _BY_NAME.get(name) or _BY_NAME.get(SUFFIX.sub("", name))
