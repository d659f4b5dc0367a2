"""`kaiki serve`: a preview, with drafts, that is rebuilt on every change."""

import contextlib
import threading
import traceback
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from ..core.errors import InputError
from ..core.progress import Progress
from ..core.terminal import TerminalMessages
from ..posts.loading import load_blog_settings
from .blog import build_blog
from .preview import Snapshot, open_server

message = TerminalMessages(__file__)

EDITOR_FILES = ("~", "#", ".swp", ".tmp")


def serve(folder: Path, port: int = 8000, open_browser: bool = False) -> None:
    """Runs until Ctrl-C."""
    if not (folder / "kaiki.toml").is_file():
        load_blog_settings(folder)  # Refuses a folder that is no blog. Any other mistake is shown in the page.
    say = Progress().say
    with open_server(port) as server, contextlib.suppress(KeyboardInterrupt):
        snapshots = _builds(folder)
        server.snapshot = next(snapshots)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            if server.snapshot.error:
                say(message("build_error", problem=server.snapshot.error))
            if port not in (0, server.server_address[1]):
                say(message("port_in_use", port=str(port)))
            say(message("serving", url=server.url))
            if open_browser:
                webbrowser.open(server.url)
            for snapshot in snapshots:
                server.snapshot = snapshot
                say(message("build_error", problem=snapshot.error) if snapshot.error else message("rebuilt"))
        finally:
            server.shutdown()


def _builds(folder: Path) -> Iterator[Snapshot]:
    root = folder.resolve()
    watcher = watchfiles.watch(
        root,
        watch_filter=lambda _, path: is_source(path_in_blog(Path(path), root)),
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # Watching starts first, so that a file saved during the first build is not missed.
    next(watcher)
    snapshot = _build(folder, Snapshot())
    yield snapshot
    for changes in watcher:
        if changes:
            snapshot = _build(folder, snapshot)
            yield snapshot


def path_in_blog(path: Path, root: Path) -> Path:
    """The path from the blog's folder, which a watcher may spell by a link, a short name or another case."""
    for parent in (path, *path.parents):
        with contextlib.suppress(OSError):
            if parent.samefile(root):
                return path.relative_to(parent)
    # It lies in a folder that the blog links to.
    return Path(path.name)


def is_source(path: Path) -> bool:
    """Whether a change at this path, given from the blog's folder, can change the site."""
    is_hidden = any(part.startswith((".", "~$")) or part == "__pycache__" for part in path.parts)
    return path.parts[:1] not in ((), ("site",)) and not is_hidden and not path.name.endswith(EDITOR_FILES)


def _build(folder: Path, last: Snapshot) -> Snapshot:
    try:
        return Snapshot(build_blog(folder, drafts=True))
    except InputError as error:
        return Snapshot(last.files, error=str(error))
    except (Exception, SystemExit):  # The blog's own Python may raise anything, or call exit().
        return Snapshot(last.files, error=traceback.format_exc())
