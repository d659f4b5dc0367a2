import base64
import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps, ImageSequence, PngImagePlugin
from samples import append, replace_in, write_files

from kaiki import InputError
from kaiki.site.blog import build_blog
from kaiki.site.images import without_metadata

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
PICTURE = Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180)]).resize((96, 64))


def photo(kind, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET owner"
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET place", ExifTags.GPS.GPSLatitude: (35.0, 41.0, 0.0)}
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "SECRET author")
    text.add(b"gAMA", (55000).to_bytes(4))
    extras = {"comment": b"SECRET comment", "xmp": b"<x>SECRET xmp</x>", "pnginfo": text, "icc_profile": PROFILE}
    saved = io.BytesIO()
    PICTURE.save(saved, kind, exif=exif.tobytes(), **extras, **options)
    assert b"SECRET" in saved.getvalue()
    return saved.getvalue()


def as_seen(content):
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB"), float)


@pytest.mark.parametrize(
    ("kind", "options", "tolerance"),
    [
        ("JPEG", {}, 0.5),
        ("MPO", {"save_all": True, "append_images": [PICTURE]}, 0.5),
        ("PNG", {}, 0),
        ("GIF", {}, 0),
        ("TIFF", {}, 0),
        ("WEBP", {"lossless": True}, 0),
        ("WEBP", {}, 1.5),
        ("AVIF", {}, 1.5),
    ],
)
def test_an_image_loses_its_metadata_and_looks_the_same(kind, options, tolerance):
    original = photo(kind, **options)
    cleaned = without_metadata(original, "photo")
    before, after = (Image.open(io.BytesIO(content)) for content in (original, cleaned))
    assert b"SECRET" not in cleaned and ExifTags.IFD.GPSInfo not in after.getexif()
    assert np.abs(as_seen(cleaned) - as_seen(original)).mean() <= tolerance
    assert [after.info.get(key) for key in ("icc_profile", "gamma")] == [
        before.info.get(key) for key in ("icc_profile", "gamma")
    ]
    assert cleaned == without_metadata(original, "photo")


def test_a_video_behind_a_photo_is_dropped():
    assert b"SECRET" not in without_metadata(photo("JPEG") + b"ftypmp42 SECRET", "photo.jpg")


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_timing_and_transparency(kind):
    frames = [Image.new("RGBA", (8, 8)) for _ in range(3)]
    for index, frame in enumerate(frames):
        frame.paste("red", (index * 2, 0, index * 2 + 2, 8))
        frame.putpixel((index * 2, 4), (0, 0, 0, 0))
    saved = io.BytesIO()
    options = {"duration": [100, 200, 300], "loop": 2, "lossless": True, "disposal": 2 if kind == "GIF" else 0}
    frames[0].save(saved, kind, save_all=True, append_images=frames[1:], **options)
    cleaned = Image.open(io.BytesIO(without_metadata(saved.getvalue(), "a")))
    shown = [(frame.convert("RGBA").getbbox(), frame.info["duration"]) for frame in ImageSequence.Iterator(cleaned)]
    assert shown == [((0, 0, 2, 8), 100), ((2, 0, 4, 8), 200), ((4, 0, 6, 8), 300)]


def test_a_drawing_loses_what_its_editor_wrote():
    drawing = f"""<!-- SECRET --><svg xmlns="http://www.w3.org/2000/svg" xmlns:editor="http://example.org/editor"
        editor:path="/home/SECRET"><metadata>SECRET</metadata><editor:view>SECRET</editor:view><!-- SECRET -->
        <title>地図</title><image href="data:image/jpeg;base64,{base64.b64encode(photo("JPEG")).decode()}"/></svg>"""
    cleaned = without_metadata(drawing.encode(), "map.svg").decode()
    assert "SECRET" not in cleaned and "<title>地図</title>" in cleaned
    embedded = base64.b64decode(cleaned.partition("base64,")[2].partition('"')[0])
    assert b"SECRET" not in embedded and as_seen(embedded).shape == (96, 64, 3)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.HEIC", b""), ("a.jpg", b"\0\0\0\x18ftypheic"), ("a.jpg", photo("JPEG")[:-200]), ("a.svg", b"<svg")],
    ids=["heic", "renamed heic", "cut off", "broken svg"],
)
def test_an_image_that_cannot_be_cleaned_stops_the_build(blog, name, content):
    append(write_files(blog / "posts/walk", {name: content}) / "en.md", f"\n![a]({name})\n")
    with pytest.raises(InputError, match=f"posts/walk/{name}: .*metadata"):
        build_blog(blog)


def test_a_build_publishes_clean_photos_and_other_files_as_they_are(blog):
    write_files(blog / "posts/walk", {"a.jpg": photo("JPEG"), "b.pdf": b"%PDF Exif"})
    append(blog / "posts/walk/en.md", "\n![a](a.jpg) [b](b.pdf)\n")
    site = build_blog(blog)
    assert b"SECRET" not in site["en/walk/a.jpg"] and site["en/walk/b.pdf"] == b"%PDF Exif"
    assert build_blog(blog) == site


def test_a_diagram_loses_its_editable_source():
    drawn = b'<svg xmlns="http://www.w3.org/2000/svg" content="&lt;mxfile&gt;SECRET"><text>shown</text></svg>'
    cleaned = without_metadata(drawn, "a.drawio.svg")
    assert b"SECRET" not in cleaned and b"shown" in cleaned


def grainy(size, **options):
    saved = io.BytesIO()
    Image.effect_noise(size, 30).convert("RGB").save(saved, "JPEG", **options)
    return saved.getvalue()


def test_a_large_photo_is_scaled_unless_it_is_listed_as_it_is(blog):
    turned = Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    flat = io.BytesIO()
    Image.new("P", (3200, 100)).save(flat, "PNG")
    files = {
        "wide.jpg": grainy((3200, 400)),
        "turned.jpg": grainy((200, 3200), exif=turned),
        "tall.jpg": grainy((200, 3200)),
        "kept.jpg": grainy((3200, 100)),
        "diagram.png": flat.getvalue(),
    }
    write_files(blog / "posts/walk", files | {"en.md": "# Photos\n\n" + " ".join(f"![A]({name})" for name in files)})
    replace_in(blog / "posts/walk/post.toml", "[data]", 'publish_as_is = ["kept.jpg"]\n[data]')
    site = build_blog(blog)
    sizes = [Image.open(io.BytesIO(site[f"en/walk/{name}"])).size for name in files]
    assert sizes == [(1600, 200), (100, 1600), (200, 3200), (3200, 100), (3200, 100)]
