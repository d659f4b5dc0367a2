"""A random table, written in a random mix of the forms that people use, reads back as the same table."""

import csv
import datetime
import io
import random

import pandas as pd
import pytest

from kaiki.core.errors import InputError

FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
DATE_FORMS = [
    lambda day: day.isoformat(),
    lambda day: f"{day.year}/{day.month}/{day.day}",
    lambda day: f"{day.year}年{day.month}月{day.day}日",
    lambda day: f"令和{day.year - 2018}年{day.month}月{day.day}日",
    lambda day: f"R{day.year - 2018}.{day.month}.{day.day}",
]
MINUS_FORMS = ["-{}", "−{}", "▲{}", "△{}", "({})"]
GAPS = ["", "NA", "n/a", "#N/A", "-", "－", "…", "***", "X"]


def number_column(draw, rows, decimal):
    places, size = draw.choice([0, 1, 2]), draw.choice([50, 5000, 5_000_000])
    numbers = [round(draw.uniform(-size, size), places) + 0.0 for _ in range(rows)]
    grouping, minus, gap = draw.choice(["", ","]), draw.choice(MINUS_FORMS), draw.choice(GAPS)
    unit = draw.choice(["{}", "{}", "{}円", "{}%", "${}", "{} kg"])
    marks = str.maketrans(",.", ".,") if decimal == "," else {}
    width = draw.choice([{}, {}, FULL_WIDTH])

    def write(number):
        text = unit.format(f"{abs(number):{grouping}.{places}f}".translate(marks).translate(width))
        return minus.format(text) if number < 0 else text

    for row in draw.sample(range(rows), rows // 5):
        numbers[row] = None
    return numbers, [gap if number is None else write(number) for number in numbers]


def date_column(draw, rows):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(draw.randrange(2000)) for _ in range(rows)]
    return [pd.Timestamp(day) for day in days], list(map(draw.choice(DATE_FORMS), days))


def level_column(draw, rows):
    levels = draw.choices(draw.choice([["東京", "大阪"], ["low, mid", 'the "top"'], ["01", "02"]]), k=rows)
    return levels, [draw.choice(["{}", " {} "]).format(level) for level in levels]


def coded_column(draw, rows):
    """Answers on a scale, with a code for no answer."""
    answers, code = [row % 5 + 1 for row in range(rows)], draw.choice(["99", "999", "-99"])
    for row in draw.sample(range(5, rows), rows // 8):
        answers[row] = None
    return answers, [code if answer is None else str(answer) for answer in answers]


def tick_column(draw, rows):
    ticks, word = draw.sample([row % 2 for row in range(rows)], rows), draw.choice(["1", "通勤", "Yes"])
    return (ticks, [word * tick for tick in ticks]) if rows > 5 else (ticks, list(map(str, ticks)))


def bounded_column(draw, rows):
    sizes, form = [20 + row * 7 % 60 for row in range(rows)], draw.choice([">70", "70以上", "70+", "60~80"])
    return [min(size, 70) for size in sizes], [form if size > 70 else str(size) for size in sizes]


def random_file(draw):
    rows, separator = draw.choice([5, 12, 40, 300]), draw.choice(",;\t")
    decimal = "." if separator == "," else draw.choice(".,")
    halves = [draw.randrange(100) + 0.5 for _ in range(rows)]
    # The halves show which mark is the decimal one, as some column of a real file does.
    columns = [("気温", (halves, [str(half).replace(".", decimal) for half in halves]))]
    columns += [(name, number_column(draw, rows, decimal)) for name in ["売上", "cost", "損益"][: draw.randint(0, 3)]]
    columns += [("日付", date_column(draw, rows))] * draw.randint(0, 1)
    answers = [("満足度", coded_column), ("利用_通勤", tick_column), ("広さ", bounded_column)]
    columns += [(name, make(draw, rows)) for name, make in answers if draw.random() < 0.4]
    draw.shuffle(columns)
    columns.insert(0, ("区分", level_column(draw, rows)))

    body = [list(row) for row in zip(*(cells for _, (_, cells) in columns), strict=True)]
    if draw.random() < 0.3:
        body.insert(draw.randrange(1, rows), [])
    total = [draw.choice(["合計", "総数", "Total"]), *("" if name == "日付" else "999" for name, _ in columns[1:])]
    body = draw.choice([body, [total, *body], [*body, total]])
    above = draw.choice([[], [["月次の集計表"], []], [["# Exported: 2024-05-01"], ["# Source: office", "tel", "fax"]]])
    codes = draw.choice([[], [], [[f"A{index:04}" for index in range(len(columns))]]])
    below = draw.choice([[], [["※速報値です。"]], [[], ["Source: office"]], [["Checked"], ["", "by hand"]]])
    rule = draw.choice([[], [], [["-"] * len(columns)], [["-----"] * len(columns)]])
    lines = [*above, *codes, [name for name, _ in columns], *rule, *body, *below]
    width = draw.choice([0, len(columns), len(columns) + 1])
    text = io.StringIO()
    quoting, line_end = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), draw.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(line + [""] * (width - len(line)) for line in lines)
    content = text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp932"]))
    return content, {name: expected for name, (expected, _) in columns}


def random_r_file(draw):
    """As write.table saves a table: with or without quotation marks and row names."""
    rows, separator, quote = draw.choice([5, 40, 300]), draw.choice("  \t,"), draw.choice(["{}", '"{}"'])
    table = {
        "height": [draw.randrange(100) + 0.25 for _ in range(rows)],
        "site": [["sun", "shade"][row % 2] for row in range(rows)],
        "count": [None if row % 7 == 3 else draw.randrange(90) for row in range(rows)],
    }
    lines = [[quote.format(name) for name in table]]
    for height, site, count in zip(*table.values(), strict=True):
        lines.append([str(height), quote.format(site), "NA" if count is None else str(count)])
    if draw.random() < 0.6:
        lines[1:] = [[quote.format(number), *line] for number, line in enumerate(lines[1:], 1)]
        table["column_1"] = list(range(1, rows + 1))
    comment = draw.choice(["", "# plot 7, north side\n"])
    return comment + "".join(separator.join(line) + "\n" for line in lines), table


@pytest.mark.parametrize(
    ("make", "seed"), [*((random_file, seed) for seed in range(150)), *((random_r_file, seed) for seed in range(30))]
)
def test_round_trip(read, values, make, seed):
    content, expected = make(random.Random(seed))
    try:
        data = read(content)
    except InputError as error:
        # A few kanji can be sound in the Western code page too.
        assert "encoding is unclear" in str(error)
        data = read(content, encoding="cp932")
    assert values(data) == expected
