"""A seeded simulation: how often groups, time and counts are recognized, and how often they are wrongly assumed.

The headings and layouts are made up to resemble real ones. They are no sample of real tables.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd
from simulation import Benchmark, Floats, Random, autoregressive, events, read

from kaiki import InputError, NotApplicable
from kaiki.analyses.models.frame.frame import Frame
from kaiki.analyses.models.straight import select_classes, select_linear
from kaiki.analyses.options import ClassOptions, family_name

MAX_WRONG, MIN_RECOGNIZED = 0.01, 0.9


def headings(text: str) -> list[str]:
    return [heading.strip() for heading in text.split(",")]


SMALL_COUNTS = headings(
    "cylinders, rooms, children, family, household, count, n, total, cases, frequency, people, visits, class, unit,"
    "number of people, persons, floor, 人数, 件数, 世帯人数, 来店回数, 部屋数, 頻度, 個数, 階, 世帯, 回"
)
AMOUNTS = headings(
    "age, weight, YearsAtCompany, years with company, school, education, days, time, sales per customer, student age,"
    "age of patient, rooms per person, lot, batch, employees, number of employee, customer num, distance to school,"
    "年齢, 勤続年数, 従業員（人）, 従業員, 会員, 生徒, 店舗数, 病院（件）, 経過日数, 人口, 体重, 患者, 時間"
)
MEASUREMENTS = headings("height, price, income, temperature, score, bmi, rate, 身長, 価格, 面積, 気温, 得点, 売上")
CATEGORIES = headings(
    "sex, region, class, site, state, city, plant, type, brand, department, customer type, species, job, center,"
    "性別, 地域, 都道府県, 部署, 業種, クラス, 店舗, 職種, 商品分類, 国"
)
DATES = headings("date, order date, created_at, Timestamp, 日付, 回答日, 契約日, 登録日時")
YEARS = headings("year, Year, model year, year built, 年, 年度, 築年, 入社年")
ROW_NAMES = headings("id, ID, customer_id, No, 顧客番号, 回答者ID")
UNITS = headings(
    "Subject, subject_id, PatientID, participant, id, user_id, firm, Company, school, School ID, school_name, store,"
    "Store No, hospital, classroom, team, household_id, hhid, Chick, animal, player, site, clinic, batch, plot, worker,"
    "child, driver, primary school, store code, respondent #, 被験者, 被験者番号, 患者ID, 顧客コード, 社員番号,"
    "学校, 学校名, 店舗, 店舗コード, 企業名, 世帯番号, 個体番号, 担当者, 学籍番号, 病院名, 施設ID, 営業所"
)
PLACES = headings("country, Country Name, state, prefecture, city, entity, 都道府県, 国名, 市区町村, 地域")
COUNTS = headings(
    "Freq, count, n, N, frequency, Number, cases, total, weight, num, cnt, n_obs, Number of people, passengers,"
    "人数, 件数, 度数, 回答者数, 人数（人）, 該当者数, 患者数, 例数, 数, 合計"
)


def pick(random: Random, choices: Sequence[str]) -> str:
    return choices[int(random.integers(len(choices)))]


def independent_rows(random: Random) -> pd.DataFrame:
    """Up to eight columns of all kinds, about half of which bear on a numeric, ordinal or yes-or-no target."""
    rows = int(np.exp(random.uniform(np.log(20), np.log(1000))))
    columns: dict[str, object] = {}
    score = random.normal(size=rows)
    for kind in random.choice(4, random.integers(2, 7)):
        values: Floats = random.normal(50, 10, rows).round(1)
        if kind == 0:
            values = (1 + random.poisson(random.uniform(1, 4), rows)).astype(np.float64)
        elif kind == 1:
            values = random.gamma(random.uniform(1.5, 9), random.uniform(2, 6), rows).round()
        elif kind == 3:
            values = random.integers(random.integers(2, 9), size=rows).astype(float)
        heading = pick(random, (SMALL_COUNTS, AMOUNTS, MEASUREMENTS, CATEGORIES)[kind])
        columns[heading] = [f"type {'ABCDEFGH'[int(value)]}" for value in values] if kind == 3 else values
        score += random.choice([0, 0.5]) * (values - values.mean()) / (values.std() or 1)
    if random.random() < 0.4:
        days = (
            random.integers(0, rows * random.choice([0.2, 1, 30]), rows) if random.random() < 0.7 else np.arange(rows)
        )
        columns[pick(random, DATES)] = pd.Timestamp("2015-01-01") + pd.to_timedelta(days, "D")
    if random.random() < 0.3:
        columns[pick(random, YEARS)] = random.integers(random.integers(1980, 2020), 2024, rows)
    if random.random() < 0.4:
        columns[pick(random, ROW_NAMES)] = 1001 + np.arange(rows)
    targets = (
        score.round(2),
        np.digitize(score, [-1.2, -0.4, 0.4, 1.2]) + 1,
        np.where(events(random, score), "yes", "no"),
    )
    return pd.DataFrame(columns).assign(y=targets[random.integers(3)])


def unit_names(random: Random, count: int) -> Sequence[object]:
    styles: list[Sequence[object]] = [
        range(1, count + 1),
        sorted(100 + random.choice(900, count, replace=False)),
        [f"U{number:03}" for number in range(count)],
        ["".join(random.choice(list("aeiouknrst"), 8)).title() for _ in range(count)],
    ]
    return styles[random.integers(len(styles))]


def repeated_measures(random: Random) -> tuple[pd.DataFrame, str]:
    """12 to 80 units, which make 20% to 60% of the errors' variance."""
    count, heading = int(random.integers(12, 81)), pick(random, UNITS)
    sizes = random.integers(3, 15, count) if random.random() < 0.5 else np.full(count, random.integers(4, 11))
    codes = np.repeat(np.arange(count), sizes)
    x, errors = random.normal(size=(2, len(codes)))
    y = x + errors + random.normal(0, random.uniform(0.5, 1.2), count)[codes]
    return pd.DataFrame({heading: np.array(unit_names(random, count))[codes], "x": x, "y": y}), heading


def panel(random: Random) -> tuple[pd.DataFrame, str]:
    """Units or places by year, with up to a fifth of the rows absent."""
    count, years = int(random.integers(12, 48)), int(random.integers(3, 15))
    heading, codes = pick(random, UNITS + PLACES), np.repeat(np.arange(count), years)
    x, errors = random.normal(size=(2, len(codes)))
    table = pd.DataFrame({heading: np.array(unit_names(random, count))[codes], "x": x})
    table[pick(random, headings("year, Year, fyear, wave, 年, 年度, 調査年"))] = np.tile(2005 + np.arange(years), count)
    table["y"] = x + errors + random.normal(size=count)[codes]
    return table[random.random(len(table)) >= random.choice([0, 0.2])], heading


Layout = Callable[[pd.DatetimeIndex], dict[str, object]]
TIME_LAYOUTS: list[tuple[str, Layout]] = [
    ("D", lambda dates: {"date": dates.strftime("%Y-%m-%d")}),
    ("B", lambda dates: {"日付": dates.strftime("%Y/%m/%d")}),
    ("h", lambda dates: {"timestamp": dates}),
    ("7D", lambda dates: {"week": dates}),
    ("D", lambda dates: {"Year": dates.year, "Month": dates.month, "Day": dates.day}),
    ("D", lambda dates: {"年": dates.year, "月": dates.month, "日": dates.day}),
    ("MS", lambda dates: {"month": dates.strftime("%Y-%m")}),
    ("MS", lambda dates: {"年月": [f"{date.year}年{date.month}月" for date in dates]}),
    ("MS", lambda dates: {"yyyymm": dates.year * 100 + dates.month}),
    ("MS", lambda dates: {"year": dates.year, "month": dates.strftime("%b")}),
    ("MS", lambda dates: {"年度": dates.year - (dates.month < 4), "月": [f"{month}月" for month in dates.month]}),
    ("MS", lambda dates: {"time": np.round(dates.year + (dates.month - 1) / 12, 3)}),
    ("QS", lambda dates: {"year": dates.year, "quarter": [f"Q{quarter}" for quarter in dates.quarter]}),
    ("QS", lambda dates: {"period": [f"{date.year}Q{date.quarter}" for date in dates]}),
    ("YS", lambda dates: {"YEAR": dates.year}),
    ("YS", lambda dates: {"年度": [f"{year}年度" for year in dates.year]}),
    ("YS", lambda dates: {"season": dates.year}),
    ("YS", lambda dates: {"西暦（年）": dates.year}),
]


def series(random: Random) -> tuple[pd.DataFrame, str]:
    """40 to 120 times, with a trend and AR(1) errors at 0.6."""
    rows, (frequency, layout) = int(random.integers(40, 121)), TIME_LAYOUTS[random.integers(len(TIME_LAYOUTS))]
    columns, x = layout(pd.date_range(end="2023-12-01", periods=rows, freq=frequency)), random.normal(size=rows)
    y = x + np.linspace(0, 3, rows) + autoregressive(random, rows, 0.6)
    return pd.DataFrame(columns | {"x": x, "y": y}), next(iter(columns))


def counts(random: Random) -> tuple[pd.DataFrame, str]:
    """Two to four dimensions. Empty cells are listed or left out, and a column of shares may follow."""
    sizes, heading = random.integers(2, 5, random.integers(2, 5)), pick(random, COUNTS)
    cells = product(*([f"type {letter}" for letter in "ABCD"[:size]] for size in sizes))
    table = pd.DataFrame(cells, columns=["y", "sex", "区分", "department"][: len(sizes)])
    table[heading] = random.poisson(random.lognormal(3, 1.2, len(table)))
    if random.random() < 0.2:
        table["割合（%）"] = (100 * table[heading] / table[heading].sum()).round(1)
    return table[table[heading] >= random.integers(2)], heading


def frame_of(table: pd.DataFrame) -> Frame | None:
    """None if the table is too small for its columns."""
    data = read(table)
    try:
        select = select_classes if family_name(data, "y", None, False) == "logistic" else select_linear
        return select(data, ClassOptions(target="y")).data.frame
    except (InputError, NotApplicable):
        return None


def assumed(frame: Frame | None) -> list[str]:
    """The columns that are taken as groups, time or counts."""
    if frame is None:
        return []
    columns = [
        frame.groups and frame.groups.column,
        *(frame.timeline.columns if frame.timeline else ()),
        frame.counted_by,
    ]
    return [name for name in columns if name]


STRUCTURED = {"repeated measures": repeated_measures, "panels": panel, "series": series, "tables of counts": counts}


def main() -> None:
    benchmark = Benchmark(__doc__)
    if benchmark.wants(name := "independent rows"):
        wrong = [
            columns for random in benchmark.generators(name) if (columns := assumed(frame_of(independent_rows(random))))
        ]
        share, blamed = len(wrong) / benchmark.runs, Counter(columns[0] for columns in wrong)
        benchmark.show(f"{name}: a structure is assumed in {share:.1%} {dict(blamed)}", met=share <= MAX_WRONG)
    for name in filter(benchmark.wants, STRUCTURED):
        tables = map(STRUCTURED[name], benchmark.generators(name))
        missed = Counter(heading for table, heading in tables if heading not in assumed(frame_of(table)))
        share = 1 - missed.total() / benchmark.runs
        benchmark.show(f"{name}: recognized in {share:.1%}, missed {dict(missed)}", met=share >= MIN_RECOGNIZED)
    benchmark.finish()


if __name__ == "__main__":
    main()
