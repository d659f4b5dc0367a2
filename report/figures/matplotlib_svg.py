"""Turn matplotlib's SVG document into a small fragment that takes its colours and font from the page."""

import functools
import itertools
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .text_layout import NOT_XML
from .theme import CSS_NAMES, GRID, INK, MUTED, PAPER, css_colour, svg_root_attributes

OWN_COLOURS = "own-colours-"
"""How the id of a group starts if its colours are to stay the same in dark mode."""

NAMESPACED = re.compile(r"\{.*\}")
REFERENCE = re.compile(r"(^#|url\(#)([^)]+)")
LONG_DECIMAL = re.compile(r"-?\d+\.\d{3,}")
GREY_TOLERANCE = 10
GREYS = ((80, INK), (170, MUTED), (245, GRID), (255, PAPER))
"""The theme's colour for the greys up to each lightness."""


def make_inline(document: str, id_prefix: str) -> tuple[str, float, float]:
    """The markup, and its width and height in points."""
    root = ElementTree.fromstring(NOT_XML.sub("", document))
    for element in root.iter():
        element.tag = NAMESPACED.sub("", element.tag)
        element.attrib = {NAMESPACED.sub("", name): value for name, value in element.items()}
    width, height = (round(float(size), 2) for size in root.attrib["viewBox"].split()[2:])
    _restyle(root, themed=True)
    _rename_ids(root, id_prefix)
    _compact(root)
    root.attrib = svg_root_attributes(width, height)
    return ElementTree.tostring(root, encoding="unicode").replace(" />", "/>"), width, height


def _restyle(element: Element, *, themed: bool) -> None:
    if element.get("id", "").startswith(OWN_COLOURS):
        element.set("style", "fill:#000")
        themed = False
    elif "style" in element.attrib:
        element.set("style", _style(element.attrib["style"], themed))
    for child in element:
        _restyle(child, themed=themed)


@functools.lru_cache(maxsize=1024)
def _style(css: str, themed: bool) -> str:
    rules = []
    for rule in filter(None, css.split(";")):
        name, value = (part.strip() for part in rule.split(":", 1))
        if themed and value.startswith("#") and (themed_colour := _theme_colour(value)):
            value = css_colour(themed_colour)
        if name != "font-family":
            rules.append(f"{name}:{_rounded(value)}")
    return ";".join(rules)


def _theme_colour(colour: str) -> str | None:
    """Black, white and the greys of a user's figure would vanish or glare in dark mode, so they follow the theme."""
    if colour in CSS_NAMES:
        return colour
    channels = bytes.fromhex(colour[1:7])
    if max(channels) - min(channels) > GREY_TOLERANCE:
        return None
    return next(grey for lightest, grey in GREYS if channels[0] <= lightest)


def _rename_ids(root: Element, prefix: str) -> None:
    """Number the ids that something refers to, and drop the rest."""
    names: dict[str, str] = {}

    def rename(reference: re.Match[str]) -> str:
        return reference[1] + names.setdefault(reference[2], f"{prefix}-{len(names)}")

    for element in root.iter():
        for name in ("href", "clip-path", "mask", "filter", "style"):
            if "#" in (value := element.get(name, "")):
                element.set(name, REFERENCE.sub(rename, value))
    for element in root.iter():
        if (old := element.attrib.pop("id", None)) in names:
            element.set("id", names[old])


def _compact(element: Element) -> None:
    if element.tag not in ("text", "tspan"):
        element.text = None
    element.tail = None
    for name, value in element.items():
        if name == "d":
            element.set(name, re.sub(r" ?([A-Za-z]) ?", r"\1", " ".join(_rounded(value).split())))
        elif name in ("x", "y", "width", "height"):
            element.set(name, _rounded(value))
        elif name == "transform" and value.startswith(("rotate(-0 ", "rotate(0 ")):
            del element.attrib[name]
        elif name == "transform" and value.startswith(("rotate", "translate")) and "scale" not in value:
            element.set(name, _rounded(value))
        elif name == "href" and value.startswith("data:"):
            element.set(name, "".join(value.split()))
    for child in element:
        _compact(child)
    children = list(_without_empty_wrappers(element))
    element[:] = _share_styles(children) if element.tag in ("svg", "g") else children


def _without_empty_wrappers(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == "g" and not child.attrib:
            yield from child
        elif child.tag not in ("metadata", "style") and (len(child) or child.tag not in ("g", "defs")):
            yield child


def _share_styles(siblings: list[Element]) -> list[Element]:
    """Neighbours with the same style get it from one group."""
    shared = []
    for css, run in itertools.groupby(siblings, lambda element: element.get("style", "")):
        members = list(run)
        # Plain opacity is not inherited: a group would be blended as one shape.
        if css and len(members) > 1 and not re.search("(^|;)opacity", css):
            group = Element("g", style=css)
            group.extend(members)
            for member in members:
                del member.attrib["style"]
            members = [group]
        shared += members
    return shared


def _rounded(text: str) -> str:
    return LONG_DECIMAL.sub(lambda number: f"{float(number[0]):.2f}".rstrip("0").rstrip("."), text)
