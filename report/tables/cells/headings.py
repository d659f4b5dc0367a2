"""What a column's name says about its values. The patterns match the result of `heading_words`."""

import re

import numpy as np

from ..arrays import Floats
from .units import narrow

CODE_HEADING = re.compile(r"(?:^| )(?:code|cd)$|コード$")
DURATION_HEADING = re.compile(
    r"(?:^| )(?:duration|elapsed|overtime|hours|lap|pace|moving time|time (?:on|spent|taken))(?: |$)|残業|実働|タイム$"
    r"|(?:勤務|労働|実働|稼働|作業|休憩|睡眠|所要|経過|滞在|通話|通勤|通学|勉強|学習|視聴|再生|処理|対応|待ち)時間"
)
LEGEND_CODE = re.compile(r"(?<![\w.])(\d{1,2}) ?[:=.] ?[^\W\d]")
SCALE_WORDS = re.compile(
    r"(?i)やや|とても|非常に|あまり|全く|まったく|どちら|普通(?![車科])|ふつう|満足|不満|そう思|[あ当]てはま|[良悪高低強弱多少]い"
    r"|\b(?:very|somewhat|slightly|(?:dis)?agree|neutral|(?:dis)?satisfied|never|often|poor|good|low|high)\b"
    r"|\b(?:worst|best|rating|score|scale)\b|評価|度\("
)


def heading_words(name: str) -> str:
    """The heading as lower-case words: "customer id" for CustomerID, customer_id and "Customer ID (required)"."""
    name = re.sub(r"(?<=.)\s*\(.*\)$", "", narrow(name))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=[\u3040-\u9fff])(?=[A-Za-z])", " ", name)
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


def is_code_heading(name: str) -> bool:
    return CODE_HEADING.search(heading_words(name)) is not None


def has_legend(name: str, values: Floats) -> bool:
    """Whether a heading such as 職業(1:会社員 2:自営 3:学生) names every value, and not as the steps of a scale."""
    codes = {int(code) for code in LEGEND_CODE.findall(narrow(name))}
    if len(codes) < 3 or SCALE_WORDS.search(narrow(name)):
        return False
    return bool(np.isin(values[~np.isnan(values)], list(codes)).all())
