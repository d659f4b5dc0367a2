import csv
import io

import numpy as np
import pytest

import kaiki
from kaiki.render.downloads import to_csv


def fields(*cells):
    content = to_csv(kaiki.Table("caption", cells, [cells], formats=".1f"))
    header, row = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert header == row
    return row


def test_the_file_has_a_byte_order_mark_and_crlf():
    assert to_csv(kaiki.Table("c", ["家賃", "n"], [["a,b", 2]])) == '\ufeff家賃,n\r\n"a,b",2\r\n'.encode()


def test_numbers_keep_every_digit_and_their_sign():
    cells = (np.float64(-1 / 3), np.int64(12345678), 1e-20, -0.0, float("nan"), None, "-5")
    assert fields(*cells) == ["-0.3333333333333333", "12345678", "1e-20", "0.0", "", "", "-5"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t1", "\r1", "＝1+1", "　＋A1"])
def test_text_that_would_run_as_a_formula_is_quoted(text):
    assert fields(text, kaiki.Bars([1], text), kaiki.Verdict(False, text)) == [f"'{text}"] * 3


def test_negative_infinity_is_not_a_formula():
    assert fields(float("-inf"), "a=b") == ["'-inf", "a=b"]
