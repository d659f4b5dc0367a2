import http.client
import threading
from pathlib import Path

import pytest

from kaiki.site.preview import Snapshot, open_server
from kaiki.site.serve import is_source, path_in_blog


@pytest.fixture
def server():
    with open_server(0) as server:
        server.snapshot = Snapshot({"index.html": b"home", "ja/家賃/index.html": b"post", "404.html": b"lost"})
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def get(server, path, **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def test_it_serves_the_site_on_loopback_and_nothing_else(server):
    assert server.server_address[0] == "127.0.0.1"
    assert get(server, "/ja/%E5%AE%B6%E8%B3%83/")[1].startswith(b"post<script>")
    assert get(server, "/ja/%E5%AE%B6%E8%B3%83")[0] == 302
    for path in ("/../kaiki.toml", "/%2e%2e/kaiki.toml", "/kaiki.toml"):
        status, body = get(server, path)
        assert status == 404 and body.startswith(b"lost")


def test_a_request_under_another_host_name_is_refused(server):
    assert get(server, "/", Host="example.com")[0] == 403


def test_an_error_is_shown_as_text(server):
    server.snapshot = Snapshot(error="<b>bad</b>")
    status, body = get(server, "/")
    assert status == 500 and b"&lt;b&gt;bad" in body


def test_a_busy_port_gives_the_next_one(server):
    with open_server(server.server_address[1]) as second:
        assert second.server_address[1] > server.server_address[1]


def test_ports_that_windows_reserves_are_passed_over(monkeypatch):
    def listen(address, handler):
        if address[1] < 8100:
            error = PermissionError(13, "forbidden by its access permissions")
            error.winerror = 10013
            raise error
        return address[1]

    monkeypatch.setattr("kaiki.site.preview.PreviewServer", listen)
    assert open_server(8000) == 8100


def test_output_and_editor_files_start_no_rebuild():
    assert is_source(Path("posts/a/ja.md"))
    assert not any(is_source(Path(name)) for name in ("site/a.html", ".kaiki-cache/a", "posts/a/ja.md~", "a/~$b.xlsx"))


def test_the_watcher_may_spell_the_blog_differently(blog, tmp_path, link_folder):
    link_folder(tmp_path / "link", blog)
    assert path_in_blog(tmp_path / "link/posts/walk/gone.md", blog) == Path("posts/walk/gone.md")
    assert not is_source(path_in_blog(tmp_path / "link/.kaiki-cache/a", blog))
    assert is_source(path_in_blog(tmp_path / "elsewhere/en.md", blog))
