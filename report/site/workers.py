"""Builds a large blog on several cores.

Workers start from the last post and only fill the cache. The build itself starts from the first, and finds more and
more already done, so its output and its errors are those of a build without workers.
"""

import io
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from ..core.errors import InputError
from ..core.processes import collect_garbage_rarely, spare_cores, worker_process
from ..core.progress import Progress
from ..posts.context import BuildContext
from ..posts.loading import load_blog_settings, load_post, post_folders
from ..posts.post import Post
from ..posts.table_copy import is_private
from ..render.environment import make_environment
from .pipeline import PostLanguages, build_post

# A worker's imports cost about as much as building this many small posts.
POSTS_PER_WORKER = 4
MOST_WORKERS = 3


@contextmanager
def filling_cache(blog: Path, posts: Sequence[Post], languages: PostLanguages, progress: Progress) -> Iterator[None]:
    unbuilt = [post.slug for post in reversed(posts) if not _has_read_tables(post)]
    count = min(spare_cores(), len(unbuilt) // POSTS_PER_WORKER, MOST_WORKERS)
    with ExitStack() as workers:
        for number in range(count):
            worker = workers.enter_context(worker_process(__name__, str(blog)))
            assert worker.stdin and worker.stdout
            with suppress(OSError), worker.stdin:
                worker.stdin.write(msgspec.json.encode([unbuilt[number::count], languages]))
            threading.Thread(target=_relay, args=(worker.stdout, progress), daemon=True).start()
        yield


def _has_read_tables(post: Post) -> bool:
    return all(post.context.cache.has(table.key) for table in post.tables.values())


def _relay(lines: IO[bytes], progress: Progress) -> None:
    # The pipe is closed under this thread when the build ends.
    with suppress(ValueError):
        for line in lines:
            progress.say(line.decode(errors="replace").rstrip())


def _work(blog: Path) -> None:
    collect_garbage_rarely()
    slugs, languages = msgspec.json.decode(sys.stdin.buffer.read(), type=tuple[list[str], PostLanguages])
    # Notes go up the pipe, for the build to show.
    sys.stdout = sys.stderr = io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", line_buffering=True)
    settings, folders, context = load_blog_settings(blog), post_folders(blog), BuildContext(Progress(), blog)
    environment = make_environment(blog / "templates")
    for slug in slugs:
        with suppress(InputError):
            if post := load_post(slug, folders[slug], settings, context):
                for table in post.tables.values():
                    is_private(post, table)
                build_post(post, languages, environment)


if __name__ == "__main__":
    # A traceback is of no use here: the build meets the same fault, and reports it.
    with suppress(Exception):
        _work(Path(sys.argv[1]))
