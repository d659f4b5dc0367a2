"""The number formats of an ods workbook, which spells out in XML what Excel writes as a code such as #,##0,."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from .sheet_details import Format, format_of

STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
CODES = {"hours": "h", "minutes": "mm", "seconds": "ss", "day": "d", "year": "y", "text-content": "@"}
MOST_DIGITS = 30


def style_formats(archive: zipfile.ZipFile) -> dict[str, Format]:
    """The cell styles that change what a cell means, by their names."""
    styles = {element.get(f"{STYLE}name", ""): element for element in styles_in(archive)}
    formats = {}
    for name, style in styles.items():
        parent = styles.get(style.get(f"{STYLE}parent-style-name", ""), style)
        used = styles.get(style.get(f"{STYLE}data-style-name") or parent.get(f"{STYLE}data-style-name", ""))
        if used is not None and (found := format_of(";".join(sections(used, styles)))):
            formats[name] = found
    return formats


def styles_in(archive: zipfile.ZipFile) -> Iterator[ElementTree.Element]:
    for part in ("styles.xml", "content.xml"):
        if part in archive.namelist():
            with archive.open(part) as content:
                for event, element in ElementTree.iterparse(content, ("start", "end")):
                    if element.tag.endswith("}body"):
                        break  # The cells follow the styles.
                    if event == "end" and (
                        element.tag.startswith(NUMBER) or element.get(f"{STYLE}family") == "table-cell"
                    ):
                        yield from [element] * (f"{STYLE}name" in element.attrib)


def sections(style: ElementTree.Element, styles: dict[str, ElementTree.Element]) -> Iterator[str]:
    """The code for each condition, such as a positive number, and last the code for the rest."""
    for rule in style.iterfind(f"{STYLE}map"):
        condition = rule.get(f"{STYLE}condition", "").removeprefix("value()")
        code = code_of(styles.get(rule.get(f"{STYLE}apply-style-name", ""), style))
        yield code if re.fullmatch("[<>=]+0", condition) else f"[{condition}]{code}"
    yield code_of(style)


def code_of(style: ElementTree.Element) -> str:
    code = "[h]" if style.get(f"{NUMBER}truncate-on-overflow") == "false" else ""
    for part in style.iterfind(f"{NUMBER}*"):
        kind = part.tag.removeprefix(NUMBER)
        code += (
            digits_of(part) if kind == "number" else f'"{part.text or ""}"' if kind == "text" else CODES.get(kind, "?")
        )
    return code


def digits_of(number: ElementTree.Element) -> str:
    def size(key: str) -> int:
        return int(float(number.get(f"{NUMBER}{key}", 0)))

    digits = list(
        "#" * (number.get(f"{NUMBER}grouping") == "true") + "0" * min(size("min-integer-digits"), MOST_DIGITS) or "#"
    )
    for text in number.iterfind(f"{NUMBER}embedded-text"):
        places = min(int(text.get(f"{NUMBER}position", 0)), MOST_DIGITS)
        digits[:0] = "#" * (places + 1 - len(digits))
        digits[-places - 1] += f'"{text.text or ""}"'
    return "".join(digits) + ".0" * (size("decimal-places") > 0) + "," * (len(str(size("display-factor"))) // 3)
