"""Tells whether a video or a sound recording holds the place where it was made."""

import re
from collections.abc import Iterator

FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
# Android's and 3GPP's boxes, Apple's key, XMP, and the position tracks of action cameras, drones and dashboard cameras.
LOCATION_IN_BOX = re.compile(rb"\xa9xyz|loci|location|GPSLatitude|GPSCoordinates|gpmd|camm|djmd|gps ")
TAGGED_STARTS = (b"\x1a\x45\xdf\xa3", b"OggS")
LOCATION_TAG = re.compile(rb"LOCATION|location")


def holds_location(content: bytes) -> bool:
    """For MP4, QuickTime, WebM and Ogg. Any other file holds none."""
    if content[4:8] in FIRST_BOXES:
        return any(LOCATION_IN_BOX.search(content, start, end) for start, end in _descriptions(content))
    return content.startswith(TAGGED_STARTS) and LOCATION_TAG.search(content) is not None


def _descriptions(content: bytes) -> Iterator[tuple[int, int]]:
    """The extent of each outer box but the pictures and sound, among which any four bytes occur by chance."""
    start = 0
    while start < len(content):
        size = int.from_bytes(content[start : start + 4])
        if size == 1:
            size = int.from_bytes(content[start + 8 : start + 16])
        end = start + size if size >= 8 else len(content)
        if content[start + 4 : start + 8] != b"mdat":
            yield start, min(end, len(content))
        start = end
