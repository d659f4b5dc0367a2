"""latex2mathml writes MathML 3. Browsers implement MathML Core, which ignores many of its attributes."""

import unicodedata
from xml.etree.ElementTree import Element

ALPHABETS = {
    "bold": ("MATHEMATICAL BOLD",),
    "italic": ("MATHEMATICAL ITALIC",),
    "bold-italic": ("MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"),
    "double-struck": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    "script": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    "fraktur": ("MATHEMATICAL FRAKTUR", "BLACK-LETTER"),
    "sans-serif": ("MATHEMATICAL SANS-SERIF",),
    "sans-serif-italic": ("MATHEMATICAL SANS-SERIF ITALIC",),
    "monospace": ("MATHEMATICAL MONOSPACE",),
}
"""How the Unicode names of each style's letters begin."""
TEXT_STYLES = {"bold": "font-weight:bold", "italic": "font-style:italic", "monospace": "font-family:monospace"}
NAMED_SPACES = {
    "thinmathspace": "0.167em",
    "thickmathspace": "0.278em",
    "negativethinmathspace": "-0.167em",
    "negativemediummathspace": "-0.222em",
    "negativethickmathspace": "-0.278em",
}
ENCLOSURES = {"box": "border:1px solid;padding:0.25em"}
STRIKE = "background:linear-gradient(to top left,transparent 48%,currentColor 48% 52%,transparent 52%)"
ACCENTS = {"^": "\u02c6", "~": "\u02dc", "¯": "\u00af", "→": "\u20d7", **{mark: mark for mark in "´˘ˇ˙¨`˚"}}
ORDINARY = "⊤⊥∞∂∇∅∀∃"
SCRIPTS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
ROWS = ("math", "mrow", "mtd", "mstyle", "msqrt", "mpadded", "menclose")
TAKES_LIMITS = ("lim", "max", "min", "sup", "inf", *"∑∏∐⋃⋂")


def adapt_to_browsers(math: Element) -> None:
    for element in list(math.iter()):
        _set_alphabet(element)
        _set_role(element)
    for element in list(math.iter()):
        if element.tag in ROWS:
            _group_matrices(element)
            _space_row(element)
        elif element.tag in (*SCRIPTS, *SCRIPTS.values()):
            _tighten_scripts(element)
        elif element.tag == "mtable":
            _lay_out_table(element)


def _add_style(element: Element, style: str) -> None:
    element.set("style", ";".join(filter(None, [element.get("style"), style])))


def _set_alphabet(element: Element) -> None:
    variant = element.get("mathvariant", "")
    if variant in ALPHABETS:
        del element.attrib["mathvariant"]
        if element.tag == "mtext":
            _add_style(element, TEXT_STYLES.get(variant, "font-family:sans-serif"))
        else:
            element.text = "".join(_styled(character, variant) for character in element.text or "")
    elif element.tag == "mi" and len(element.text or "") == 1 and "Α" <= (element.text or "") <= "Ω":
        element.set("mathvariant", "normal")


def _styled(character: str, variant: str) -> str:
    words = unicodedata.name(character, "").split()
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER", "LUNATE"))
    for alphabet in ALPHABETS[variant]:
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return character


def _set_role(element: Element) -> None:
    text = element.text or ""
    if element.tag in ("mo", "mi") and len(element):
        element.tag = "mrow"
    elif element.tag == "mo" and len(text) == 1 and text in ORDINARY:
        element.tag = "mi"
        element.set("mathvariant", "normal")
    elif element.tag == "mi" and _is_operator(text):
        element.tag = "mo"
    elif element.tag == "mrow" and [child.text for child in element] == [","]:
        element.tag, element.text, element[:] = "mn", ",", []
    elif element.tag == "mo" and text in ("/", "|", "‖") and element.get("stretchy") != "true":
        element.attrib.update(lspace="0", rspace="0", stretchy="false")
    elif element.tag == "mo" and element.get("minsize"):
        element.attrib.update(lspace="0", rspace="0", symmetric="true")
    elif element.tag == "mspace" and (width := NAMED_SPACES.get(element.get("width", ""), element.get("width", ""))):
        element.set("width", "0" if width.startswith("-") else width)
        if width.startswith("-"):
            _add_style(element, f"margin-left:{width}")
    elif element.tag == "menclose":
        element.tag = "mrow"
        _add_style(element, ENCLOSURES.get(element.attrib.pop("notation", ""), STRIKE))
    elif element.tag in ("mover", "munder") and element[1].text == "―":
        element.remove(element[1])
        side = "top" if element.tag == "mover" else "bottom"
        _add_style(element, f"border-{side}:0.06em solid;padding-{side}:0.1em")
        element.tag = "mrow"
    elif element.tag == "mover" and element[1].tag == "mo" and element[1].text in ACCENTS:
        element.set("accent", "true")
        element[1].text = ACCENTS[element[1].text or ""]
    elif element.tag in SCRIPTS and (element[0].text in TAKES_LIMITS or element[0].get("movablelimits")):
        element.tag = SCRIPTS[element.tag]
        element[0].set("movablelimits", "true")


def _is_operator(text: str) -> bool:
    return text in (":", ";") or (len(text) == 1 and text not in ORDINARY and unicodedata.category(text) == "Sm")


def _tighten_scripts(scripted: Element) -> None:
    if scripted.tag == "msup" and set(scripted[1].text or "x") <= set("′″‴"):
        # The font's prime is already raised.
        scripted.tag = "mrow"
        return
    for script in scripted[1:]:
        for operator in script.iter("mo"):
            operator.attrib.update(lspace="0", rspace="0")


def _group_matrices(row: Element) -> None:
    """Brackets grow to the tallest thing in their row, so each matrix gets a row of its own."""
    for index in range(len(row) - 3, -1, -1):
        three = row[index : index + 3]
        if [element.tag for element in three] == ["mo", "mtable", "mo"] and three[0].text in tuple("([{|‖"):
            three[0].attrib, three[2].attrib = {"form": "prefix"}, {"form": "postfix"}
            group = Element("mrow")
            group.extend(three)
            row[index : index + 3] = [group]


def _function_name(element: Element) -> Element | None:
    """The `log` of `log` or `log_2`."""
    base = element[0] if element.tag in (*SCRIPTS, *SCRIPTS.values()) else element
    text = base.text or ""
    return base if base.tag in ("mi", "mo") and len(text) > 1 and text[0].isalpha() else None


def _opens_bracket(element: Element) -> bool:
    first = element[0] if element.tag == "mrow" and len(element) else element
    return first.tag == "mo" and first.text in ("(", "[", "{")


def _space_row(row: Element) -> None:
    """TeX's spacing: a thin space around a function's name, and none after a sign."""
    children = list(row)
    spaced: list[Element] = []
    for before, child, after in zip([None, *children], children, [*children[1:], None], strict=False):
        follows_operator = before is not None and before.tag == "mo" and before.text not in (*")]}|‖!", None)
        name = _function_name(child)
        if name is not None and name.tag == "mo":
            name.attrib.update(lspace="0", rspace="0")
        if child.tag == "mo" and child.text in ("−", "+", "±") and follows_operator:
            child.set("form", "prefix")
        if name is not None and before is not None and not follows_operator and _function_name(before) is None:
            spaced.append(Element("mspace", width="0.167em"))
        spaced.append(child)
        if name is not None and after is not None and not _opens_bracket(after):
            spaced.append(Element("mspace", width="0.167em"))
    row[:] = spaced


def _lay_out_table(table: Element) -> None:
    is_alignment = table.get("rowspacing") == "3pt"
    row_lines, column_lines = table.get("rowlines", "").split(), table.get("columnlines", "").split()
    for row_number, row in enumerate(table):
        for column, cell in enumerate(row):
            if side := cell.attrib.pop("columnalign", None):
                # Chromium aligns the contents of a cell only with the prefixed value.
                _add_style(cell, f"text-align:{side};text-align:-webkit-{side}")
            if is_alignment:
                _add_style(cell, f"padding:0.25em 0 0.25em {'2em' if column and column % 2 == 0 else '0'}")
            for edge, lines, index in (("bottom", row_lines, row_number), ("right", column_lines, column)):
                if index < len(lines) and lines[index] != "none":
                    _add_style(cell, f"border-{edge}:1px {lines[index]}")
