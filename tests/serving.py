"""A running `kaiki serve`."""

import contextlib
import re
import subprocess
import sys


@contextlib.contextmanager
def serving(blog, command=(sys.executable, "-m", "kaiki", "serve")):
    """Gives the address of the preview."""
    with subprocess.Popen([*command, "--port", "0"], cwd=blog, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()
