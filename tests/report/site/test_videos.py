import pytest
from samples import append, write_files

from kaiki import InputError
from kaiki.site.blog import build_blog


def box(kind, content):
    return (len(content) + 8).to_bytes(4) + kind + content


def video(description):
    # The pictures take the long form of a box's size, and hold a position's tag by chance.
    pictures = (1).to_bytes(4) + b"mdat" + (20).to_bytes(8) + b"\xa9xyz"
    return box(b"ftyp", b"qt  \0\0\0\0") + pictures + box(b"moov", box(b"udta", description))


def link(blog, name, content):
    append(write_files(blog / "posts/walk", {name: content}) / "en.md", f'\n<video src="{name}"></video>\n')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("android.mp4", video(box(b"\xa9xyz", b"+35.6812+139.7671/"))),
        ("iphone.MOV", video(box(b"mdta", b"com.apple.quicktime.location.ISO6709"))),
        ("converted.m4v", video(box(b"loci", b"\0" * 20))),
        ("converted.webm", b"\x1a\x45\xdf\xa3\x45\xa3\x88LOCATION"),
    ],
    ids=["android", "iphone", "3gpp", "webm"],
)
def test_a_video_with_a_position_is_refused(blog, name, content):
    link(blog, name, content)
    with pytest.raises(InputError, match=f"{name}: .*where it was taken"):
        build_blog(blog)


def test_a_video_without_one_is_published_as_it_is(blog):
    link(blog, "a.mp4", video(b""))
    assert build_blog(blog)["en/walk/a.mp4"] == video(b"")
