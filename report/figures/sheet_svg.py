"""A sheet as an SVG fragment that takes its colours and font from the page."""

from collections.abc import Iterable
from html import escape

from .markers import CIRCLE, outline
from .shapes import DASH_PATTERN, HOLLOW_EDGE_WIDTH, Box, Fill, Label, Lines, Marks, Picture, Points, Shape, TextStyle
from .sheet import Sheet
from .text_layout import NOT_XML
from .theme import PAPER, css_colour, svg_root_attributes

TEXT_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def sheet_to_svg(sheet: Sheet, id_prefix: str) -> str:
    shapes = [_shape(shape, f"{id_prefix}-{index}") for index, shape in enumerate(sheet.shapes)]
    labels = [_labels(style, labels) for style, labels in sheet.labels.items()]
    return _element("svg", svg_root_attributes(sheet.width, sheet.height), "".join(shapes + labels))


def _shape(shape: Shape, id: str) -> str:
    """`id` is for the one clip path, marker or mask that the shape may need."""
    match shape:
        case Lines():
            style = f"fill:none;stroke:{css_colour(shape.colour)};stroke-width:{_number(shape.width)}"
            if shape.dashed:
                style += ";stroke-dasharray:" + ",".join(_number(length * shape.width) for length in DASH_PATTERN)
            return _path(shape.lines, style, shape.clip, id)
        case Fill():
            return _path(shape.polygons, _fill_style(shape.colour, shape.opacity), shape.clip, id)
        case Marks():
            return _marks(shape, id)
        case Picture():
            return _picture(shape, id)


def _path(lines: list[Points], style: str, clip: Box | None, id: str) -> str:
    if not lines:
        return ""
    attributes = {"d": _path_data(lines), "style": style}
    if clip is None:
        return _element("path", attributes)
    clip_path = _element("clipPath", {"id": id}, _element("rect", _rectangle(clip)))
    return clip_path + _element("path", attributes | {"clip-path": f"url(#{id})"})


def _marks(marks: Marks, id: str) -> str:
    """One invisible line with a marker on each corner takes a third of the bytes of an element for each point."""
    if not len(marks.places):
        return ""
    if marks.hollow:
        style = f"fill:{css_colour(PAPER)};stroke:{css_colour(marks.colour)};stroke-width:{HOLLOW_EDGE_WIDTH}"
    else:
        style = _fill_style(marks.colour, marks.opacity)
    if marks.marker == CIRCLE:
        symbol = _element("circle", {"r": _number(marks.size / 2), "style": style})
    else:
        symbol = _element("path", {"d": _path_data([outline(marks.marker) * marks.size]) + "z", "style": style})
    marker = _element("marker", {"id": id, "markerUnits": "userSpaceOnUse", "overflow": "visible"}, symbol)
    # The last point is marked as a middle one, so that a single point also makes a line and is marked once.
    line = {"d": _path_data([marks.places]) + "h1", "fill": "none"}
    return marker + _element("path", line | {"marker-start": f"url(#{id})", "marker-mid": f"url(#{id})"})


def _picture(picture: Picture, id: str) -> str:
    image = {"width": "1", "height": "1", "preserveAspectRatio": "none", "href": picture.stencil.data_url}
    if picture.stencil.blocky:
        image["style"] = "image-rendering:pixelated"
    mask = _element("mask", {"id": id, "maskContentUnits": "objectBoundingBox"}, _element("image", image))
    paint = {"mask": f"url(#{id})", "style": _fill_style(picture.colour, 1)}
    return mask + _element("rect", _rectangle(picture.box) | paint)


def _labels(style: TextStyle, labels: list[Label]) -> str:
    texts = []
    for label in labels:
        x, y = _number(label.x, 1), _number(label.y, 1)
        place = {"transform": f"translate({x} {y}) rotate({-style.angle:g})"} if style.angle else {"x": x, "y": y}
        texts.append(_element("text", place, escape(NOT_XML.sub("", label.text), quote=False)))
    css = f"font-size:{style.size:g}px;text-anchor:{TEXT_ANCHORS[style.align]};fill:{css_colour(style.colour)}"
    return _element("g", {"style": css}, "".join(texts))


def _fill_style(colour: str, opacity: float) -> str:
    return f"fill:{css_colour(colour)}" + (f";fill-opacity:{_number(opacity, 3)}" if opacity < 1 else "")


def _rectangle(box: Box) -> dict[str, str]:
    sizes = {"x": box.left, "y": box.top, "width": box.right - box.left, "height": box.bottom - box.top}
    return {name: _number(size) for name, size in sizes.items()}


def _path_data(lines: Iterable[Points]) -> str:
    # One format for a whole line is several times faster than one for each number. Adding 0 turns -0 into 0.
    return "".join("M" + ("%.8g " * line.size)[:-1] % tuple((line.round(2) + 0.0).ravel().tolist()) for line in lines)


def _number(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def _element(tag: str, attributes: dict[str, str], content: str = "") -> str:
    opening = tag + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{opening}>{content}</{tag}>" if content else f"<{opening}/>"
