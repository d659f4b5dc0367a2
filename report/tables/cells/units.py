"""Which words are units, and the unit in a column's name."""

import re
import unicodedata

CURRENCIES = r"[$¥€£₩₹]|(?:US|A|C|HK|NZ|R|S)\$|USD|JPY|EUR|GBP|CHF|CNY|KRW|AUD|CAD"
# Symbols are case-sensitive, so that "3LDK" and "score (M)" hold no unit.
SYMBOLS = (
    r"[kcdmμun]?m|[kmμun]?g|[kmdμ]?[lL]|[mμn]?s|[kMGT]?Wh?|[kmM]V|mAh?|[kM]J|kN|[hkMG]?Pa|[kMG]?Hz|[kKMGT]B|[kMG]?bps"
    r"|[mμ]?mol|k?cal|m?bar|mmHg|m?Sv|t|h|ha|cc|dB|pp[mb]|psi|[rb]pm|mp[hg]|kph|hp|px|lx|IU|[°º˚] ?[CF]?|%|‰|Kg|KG"
)
WORDS = (
    r"(?i:(?:second|sec|minute|min|hour|hr|day|week|month|year|yr|dollar|euro|pound|point|pt|person|unit|mile|ton|tonne"
    r"|(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))|degree|deg|acre|lb|gallon|knot|byte|time|item|piece"
    r"|thousand|million|billion)s?|yen|usd|jpy|eur|gbp|percent|pct|people|pcs|in|inch|inches|ft|feet|mi|oz"
    r"|sq\.? ?(?:ft|m))"
)
JAPANESE = (
    r"[十百千万億兆]*(?:円|ドル|ユーロ|人|名|件|個|台|回|本|枚|冊|戸|軒|棟|社|店|校|頭|匹|世帯|トン|点|歩|株|床|室|席|食|杯|箱|kWh?|t)"
    r"|[十百千万億兆]+|年[間度]?|[かヶケカヵ箇]月|週間?|日間?|時間|分間?|秒|歳|才|度|倍|割|坪|畳|帖|階|泊|[かヶ箇]所"
    r"|(?:平方|立方)?(?:キロ|センチ|ミリ)?(?:メートル|グラム|リットル)|キロ|センチ|平米|ヘクタール|ポイント|パーセント"
)
SIMPLE = rf"(?:(?:{CURRENCIES})[kKMm]?|(?:{SYMBOLS}|{WORDS})(?:\^?[23])?|{JAPANESE})"
UNIT = re.compile(rf"{SIMPLE}(?:(?: ?[/·・] ?| per | )(?:\d*{SIMPLE}|月|capita))*")
# In brackets or in a row of units there is less doubt, so single letters and scales count too.
BRACKETED_UNIT = re.compile(
    rf"{UNIT.pattern}|[KVNJ]|月|(?:in )?\$?1,?000'?s?(?: {SIMPLE})?|in {UNIT.pattern}"
    rf"|(?:100?(?=[万億])|1,?000)(?:{JAPANESE})"
)
NAME_WITH_BRACKETS = re.compile(
    r"(.+?)\s*[(（\[［【〔]\s*(?:(?:単位|unit)\s*[:：]?\s*)?([^()（）\[\]【】]+?)\s*[)）\]］】〕]"
)
# Left out as ambiguous: _m (male), _min (minimum), _s, _t, _h, _l, _in, _year and _day.
SUFFIXES = {
    **{unit: unit for unit in ("mm", "cm", "km", "mg", "g", "kg", "ml", "ms", "sec", "kcal", "ppm", "mph", "yen")},
    **{unit: unit for unit in ("seconds", "minutes", "hours", "days", "weeks", "months", "years", "lbs", "ft")},
    **{unit.lower(): unit for unit in ("USD", "JPY", "EUR", "GBP", "kW", "kWh", "hPa", "Hz", "mmHg")},
    **{"pct": "%", "percent": "%", "m2": "m²", "km2": "km²", "m3": "m³", "sqm": "m²", "kmh": "km/h", "degc": "°C"},
}


def narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def is_unit(text: str) -> bool:
    return UNIT.fullmatch(narrow(text)) is not None


def tidy_unit(text: str) -> str:
    """Full-width letters and signs as ASCII, but ㎡ and ℃ as they were typed."""
    return re.sub("[！-～￥￡]", lambda wide: narrow(wide[0]), text).replace("\\", "¥").strip()


def stated_unit(cell: str) -> str | None:
    """The unit in a cell that holds nothing else, with or without brackets."""
    text = unbracketed(cell)
    return tidy_unit(text).removeprefix("in ") if BRACKETED_UNIT.fullmatch(narrow(text)) else None


def unbracketed(cell: str) -> str:
    return re.sub(r"^[(（\[［【〔]\s*(.*?)\s*[)）\]］】〕]$", r"\1", cell)


def split_unit(name: str) -> tuple[str, str | None]:
    """The label and the unit in a column's name."""
    if (parts := NAME_WITH_BRACKETS.fullmatch(name)) and (unit := stated_unit(parts[2])):
        # "price (min)" is a minimum; only the name can say that minutes are meant.
        if unit != "min" or re.search(r"(?i)time|duration|wait|walk|length|delay|commute|時間|徒歩", parts[1]):
            return parts[1], unit
        return name, None
    if parts := re.fullmatch(r"(.+?)\s*([㎎㎏㎜㎝㎞㎡㎢㎥℃%％])", name):
        return parts[1].rstrip("_") or name, tidy_unit(parts[2])
    label, _, suffix = name.rpartition("_")
    # In price_per_kg and dose_mg_kg the last word is only a part of the unit.
    if label and suffix.lower() in SUFFIXES and label.rpartition("_")[2].lower() not in ("per", "of", "in", *SUFFIXES):
        is_count_of_periods = label.rpartition("_")[2].isdigit() or label.lower() in ("n", "num", "total")
        if not is_count_of_periods and suffix != "G":
            return label, SUFFIXES[suffix.lower()]
    return name, None
