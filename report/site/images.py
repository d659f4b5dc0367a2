"""A post's images without their metadata, such as where a photo was taken and who owns the camera.

Each is saved afresh from its pixels, its orientation and its colour profile, so anything else is left behind, whatever
its name.
"""

import base64
import io
import re
from pathlib import PurePath
from typing import Any
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from PIL import ExifTags, Image, ImageSequence, JpegImagePlugin, PngImagePlugin, UnidentifiedImageError

from ..core.errors import InputError
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "TIFF")
SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".gif", ".webp", ".avif", ".tif", ".tiff")
RAW_SUFFIXES = (".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2")
REFUSED_SUFFIXES = (".heic", ".heif", ".hif", ".jxl", ".jp2", ".psd", ".svgz", *RAW_SUFFIXES)
HEIF = re.compile(rb".{4}ftyp(?:hei|hev)", re.DOTALL)
METADATA = re.compile(rb"Exif|eXIf|EXIF|xmpmeta")
DRAWING_INFO = ("icc_profile", "transparency", "loop", "default_image")
PNG_COLOUR_CHUNKS = (b"gAMA", b"cHRM", b"sRGB", b"cICP")
LOSSY_QUALITY = 90
WIDEST = 1600
"""In pixels: the text's column on a screen of double density, with some to spare."""
PHOTO_MODES = ("RGB", "RGBA", "L", "LA", "CMYK")
ON_ITS_SIDE = (5, 6, 7, 8)
SVG_NAMESPACES = re.compile(r"http://www\.w3\.org/(?:2000/svg|2000/xmlns/|1999/xlink|1999/xhtml|1998/Math|XML/)")
EMBEDDED_IMAGE = re.compile(r"(data:image/(\w+)[\w+]*;base64,)([\w+/=\s]+)")


def without_metadata(content: bytes, name: str, *, scaled: bool = False) -> bytes:
    """Any file that is not an image comes back as it is. `scaled` brings a large photo down to the page's size."""
    suffix = PurePath(name).suffix.lower()
    if suffix in REFUSED_SUFFIXES or HEIF.match(content):
        raise InputError(message("image_format"))
    try:
        if suffix == ".svg":
            return _clean_svg(content)
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            return _save_afresh(image, content, scaled)
    except InputError:
        raise
    except UnidentifiedImageError:
        if suffix in SUFFIXES and METADATA.search(content):
            raise InputError(message("image_format")) from None
        return content
    except (OSError, ValueError, SyntaxError, ExpatError, Image.DecompressionBombError) as error:
        raise InputError(message("image_damaged", reason=str(error))) from None


def _save_afresh(image: Image.Image, content: bytes, scaled: bool) -> bytes:
    # The further frames of a phone's JPEG are previews and depth maps.
    is_jpeg = isinstance(image, JpegImagePlugin.JpegImageFile)
    options = {name: image.info[name] for name in DRAWING_INFO if name in image.info}
    options |= _encoding(image, content)
    frames, durations = [], []
    for frame in [image] if is_jpeg else ImageSequence.Iterator(image):
        frames.append(frame.copy())
        frames[-1].info = {}
        durations.append(frame.info.get("duration", 0))
    if len(frames) > 1:
        options |= {"save_all": True, "append_images": frames[1:], "duration": durations}
    # Read last, because loading a TIFF already turns it upright.
    if orientation := image.getexif().get(ExifTags.Base.Orientation):
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Orientation] = orientation

    def encoded(picture: Image.Image) -> bytes:
        saved = io.BytesIO()
        picture.save(saved, "JPEG" if is_jpeg else image.format, **options)
        return saved.getvalue()

    smaller = _scaled(frames[0], orientation) if scaled and len(frames) == 1 and "transparency" not in options else None
    # A screenshot or a diagram is lighter, and sharper, as it is.
    return copy if smaller and len(copy := encoded(smaller)) < len(content) else encoded(frames[0])


def _scaled(picture: Image.Image, orientation: int | None) -> Image.Image | None:
    width = picture.height if orientation in ON_ITS_SIDE else picture.width
    if width <= WIDEST or picture.mode not in PHOTO_MODES:
        return None
    across, down = (max(round(side * WIDEST / width), 1) for side in picture.size)
    return picture.resize((across, down), Image.Resampling.LANCZOS)


def _encoding(image: Image.Image, content: bytes) -> dict[str, Any]:
    """The settings that change the picture least."""
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image), "optimize": True}
    if image.format == "PNG":
        return {"pnginfo": _colour_chunks(content)}
    if image.format == "TIFF":
        return {"compression": "tiff_adobe_deflate"}
    if image.format == "GIF":
        # A frame with clear parts has to wipe the one before it.
        return {"disposal": 2} if image.has_transparency_data else {}
    return {"quality": LOSSY_QUALITY, "lossless": image.format == "WEBP" and b"VP8L" in content}


def _colour_chunks(content: bytes) -> PngImagePlugin.PngInfo:
    """Pillow writes a PNG's colour profile by itself, but not its gamma or its primaries."""
    chunks = PngImagePlugin.PngInfo()
    start, end = 8, content.index(b"IDAT") - 4
    while start < end:
        length, kind = int.from_bytes(content[start : start + 4]), content[start + 4 : start + 8]
        if kind in PNG_COLOUR_CHUNKS:
            chunks.add(kind, content[start + 8 : start + 8 + length])
        start += length + 12
    return chunks


def _clean_svg(content: bytes) -> bytes:
    """Editors keep the author and local paths in <metadata>, in comments and in namespaces of their own."""
    document = minidom.parseString(content)
    for element in document.getElementsByTagName("*"):
        for child in list(element.childNodes):
            is_comment = child.nodeType in (child.COMMENT_NODE, child.PROCESSING_INSTRUCTION_NODE)
            if is_comment or child.localName == "metadata" or _is_foreign(child.namespaceURI):
                element.removeChild(child)
        for attribute in list(element.attributes.values()):
            # draw.io keeps the whole editable diagram in `content`, with its hidden layers and other pages.
            if _is_foreign(attribute.namespaceURI) or attribute.name == "content":
                element.removeAttributeNode(attribute)
            else:
                attribute.value = EMBEDDED_IMAGE.sub(_clean_embedded, attribute.value)
    assert document.documentElement
    return document.documentElement.toxml().encode()


def _is_foreign(namespace: str | None) -> bool:
    return bool(namespace and not SVG_NAMESPACES.match(namespace))


def _clean_embedded(match: re.Match[str]) -> str:
    return match[1] + base64.b64encode(without_metadata(base64.b64decode(match[3]), f"image.{match[2]}")).decode()
