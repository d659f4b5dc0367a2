"""What a column's heading says about the structure of the rows."""

import re
import unicodedata


def _ending(english: str, japanese: str, *, alone: bool = False) -> re.Pattern[str]:
    """A heading that ends in one of these nouns, with or without a word for its number or name.

    Nouns with other senses count only `alone`: "class" may be a school's, and "ticket class" is not.
    """
    start, suffix = "^" if alone else "(?:^| )", r"(?: ?(?:id|no|nr|num|number|code|name|key))?"
    return re.compile(rf"{start}(?:{english}){suffix}$|(?:{japanese})(?:名|番号|コード|{suffix})$")


INDIVIDUAL = _ending(
    "subject|subj|participant|patient|person|individual|respondent|user|customer|client|member|employee|student|pupil"
    "|player|athlete|rater|animal|mouse|rat|chick|cow|pig|dog|tree|firm|company|ticker|cluster|id|pid|uid|sid|hhid",
    "被験者|被検者|参加者|対象者|回答者|患者|顧客|会員|社員|従業員|生徒|学生|児童|選手|個体|個人|ユーザー?|氏名|企業|会社|銘柄",
)
ORGANIZATION = _ending(
    "(?:.* )?(?:school|hospital|clinic|store|shop|branch|household)|class|classroom|teacher|doctor|cent(?:er|re)|site"
    "|team|family|child|worker|driver|litter|herd|farm|plot|block|plant|factory|machine|device|sensor|batch|lot"
    "|village|unit|bank|fund|station",
    "学校|学級|クラス|教員|病院|施設|医師|店舗|店|支店|営業所|事業所|拠点|チーム|世帯|農場|圃場|工場|装置|号機|ロット|担当者?",
    alone=True,
)
PLACE = _ending(
    "country|nation|state|province|prefecture|county|city|town|municipality|district|region|iso ?3?",
    "国|都道府県|県|市区町村|市町村|都市|自治体|地域",
)
CODE = re.compile(r"(?:\b(?:id|no|nr|code|key)|番号|コード)$")
# "Years at company" and "sales per customer" end in a unit's noun, and are about something else.
ABOUT_A_UNIT = re.compile(r"^(?!(?:name|id|code) of ).*\b(?:per|at|with|of|by|to|from|in|for|as|since) |あたり|当たり")
YEAR = re.compile(
    r"(?:(?:fiscal|calendar|survey) )?(?:year|yr)|fy|fyear|jahr|(?:調査|会計|対象|時間軸)?(?:年度?|西暦|年次|暦年)"
)
FISCAL_YEAR = re.compile(r".*年度")
MONTH = re.compile(r"month|mo|mon|mnth|monat|月度?")
QUARTER = re.compile(r"quarter|qtr|q|四半期|week|週")
DAY = re.compile(r"day|日")
HOUR = re.compile(r"hour|hr|時|時刻|時間帯")
OCCASION = re.compile(r"time|t|days?|weeks?|visit|wave|period|session|occasion|round|時点|時期|期|回|経過.*")
MEASURE = re.compile(
    r"\b(?:age|dose|temp\w*|size|count|level|score|rate|price|month|day|hour|hr|week)\b|[齢数量度率月日時週]"
)
COUNT = re.compile(
    r"(?:freq|frequency|counts?|cnt|n|n obs|num|number|cases|total|weight|(?:number|no|n) of \w+|people|persons)"
    r"|respondents|数|合計|.*(?:度数|頻度|件数|人数|者数|例数|回答数|人口|世帯数|個数)"
)
SHARE = re.compile(r"percent(?:age)?|pct|share|proportion|prop|.*(?:割合|構成比|比率)|")


def words(heading: str) -> str:
    """Lower-case words without the unit: "patient id" for PatientID, patient_id and "Patient ID (required)"."""
    text = re.sub(r"(?<=.)\s*[(\[].*[)\]]$", "", unicodedata.normalize("NFKC", heading))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[\u3040-\u9fff])(?=[A-Za-z])", " ", text)
    return re.sub(r"[\W_]+", " ", text).strip().casefold()


def names_a_unit(heading: str) -> bool:
    return any(kind.search(words(heading)) for kind in (INDIVIDUAL, ORGANIZATION, PLACE))
