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
from .blog import build_blog, load_blog_settings
from .preview import Snapshot, open_server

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
                say(f"Error: {server.snapshot.error}")
            if port not in (0, server.server_address[1]):
                say(f"Port {port} is in use.")
            say(f"Serving at {server.url} with drafts. Press Ctrl-C to stop.")
            if open_browser:
                webbrowser.open(server.url)
            for snapshot in snapshots:
                server.snapshot = snapshot
                say(f"Error: {snapshot.error}" if snapshot.error else "Rebuilt.")
        finally:
            server.shutdown()


def _builds(folder: Path) -> Iterator[Snapshot]:
    root = folder.resolve()
    watcher = watchfiles.watch(
        root,
        watch_filter=lambda _, path: is_source(Path(path).relative_to(root)),
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # Watching starts first, so that a file saved during the first build is not missed.
    next(watcher)
    yield _build(folder)
    for changes in watcher:
        if changes:
            yield _build(folder)


def is_source(path: Path) -> bool:
    """Whether a change at this path, given from the blog's folder, can change the site."""
    is_hidden = any(part.startswith((".", "~$")) or part == "__pycache__" for part in path.parts)
    return path.parts[:1] not in ((), ("site",)) and not is_hidden and not path.name.endswith(EDITOR_FILES)


def _build(folder: Path) -> Snapshot:
    try:
        return Snapshot(build_blog(folder, drafts=True))
    except InputError as error:
        return Snapshot(error=str(error))
    except (Exception, SystemExit):  # The blog's own Python may raise anything, or call exit().
        return Snapshot(error=traceback.format_exc())
