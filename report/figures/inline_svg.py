"""Turn matplotlib's SVG document into a small fragment that takes its colours and font from the page."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from .look import CAUTION, GRID, INK, MUTED, PALETTE, PAPER
from .stencil import Stencil

VARIABLES = {INK: "ink", MUTED: "muted", GRID: "grid", PAPER: "paper", CAUTION: "caution"} | {
    colour: f"c{index}" for index, colour in enumerate(PALETTE)
}
FONT_STACK = "system-ui,'Hiragino Sans','Noto Sans JP','Noto Sans CJK JP','Yu Gothic UI',Meiryo,sans-serif"
ROOT_STYLE = f"fill:var(--fig-ink,{INK});stroke-linejoin:round;font-family:{FONT_STACK};letter-spacing:0"
OWN_COLOURS = "own-colours-"
"""How the id of a group starts if its colours are to stay the same in dark mode."""

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
NAMESPACED = re.compile(r"\{.*\}")
REFERENCE = re.compile(r"(^#|url\(#)([^)]+)")
LONG_DECIMAL = re.compile(r"-?\d+\.\d{3,}")
GREY_TOLERANCE = 10


def make_inline(document: str, id_prefix: str, stencils: Mapping[str, Stencil]) -> tuple[str, float, float]:
    """The markup, and its width and height in points. `stencils` are masks, by the id of the group that each is for."""
    root = ElementTree.fromstring(NOT_XML.sub("", document))
    for element in root.iter():
        element.tag = NAMESPACED.sub("", element.tag)
        element.attrib = {NAMESPACED.sub("", name): value for name, value in element.items()}
    width, height = (round(float(size), 2) for size in root.attrib["viewBox"].split()[2:])
    _add_masks(root, stencils)
    _restyle(root, themed=True)
    _rename_ids(root, re.sub(r"[^\w-]", "-", id_prefix))
    _compact(root)
    root.attrib = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width:g} {height:g}", "style": ROOT_STYLE}
    return ElementTree.tostring(root, encoding="unicode").replace(" />", "/>"), width, height


def _add_masks(root: Element, stencils: Mapping[str, Stencil]) -> None:
    for group in list(root.iter("g")):
        if stencil := stencils.get(name := group.get("id", "")):
            group.set("mask", f"url(#{name}-mask)")
            mask = SubElement(root, "mask", id=f"{name}-mask", maskContentUnits="objectBoundingBox")
            image = SubElement(mask, "image", width="1", height="1", preserveAspectRatio="none", href=stencil.address)
            if stencil.blocky:
                image.set("style", "image-rendering:pixelated")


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
        if themed and value.startswith("#") and (token := _theme_colour(value)):
            value = f"var(--fig-{VARIABLES[token]},{token})"
        if name != "font-family":
            rules.append(f"{name}:{_rounded(value)}")
    return ";".join(rules)


def _theme_colour(colour: str) -> str | None:
    """Black, white and the greys of a user's figure would vanish or glare in dark mode, so they follow the theme."""
    if colour in VARIABLES:
        return colour
    channels = bytes.fromhex(colour[1:7])
    if max(channels) - min(channels) > GREY_TOLERANCE:
        return None
    return next(token for top, token in ((80, INK), (170, MUTED), (245, GRID), (255, PAPER)) if channels[0] <= top)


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
    children = list(_needed(element))
    element[:] = _share_styles(children) if element.tag in ("svg", "g") else children


def _needed(parent: Element) -> Iterator[Element]:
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
