"""Serves a copy of the starter blog, changes an option of a model, and prints the seconds until the rebuild ends."""

import os
import subprocess
import sys
import time
from pathlib import Path


def main(blog: Path) -> None:
    command = [sys.executable, "-m", "kaiki", "serve", str(blog), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"KAIKI_LANG": "en"}) as server:
        assert server.stderr
        try:
            next(line for line in server.stderr if line.startswith("Serving"))
            settings = blog / "posts" / "boston" / "post.toml"
            changed = settings.read_text(encoding="utf-8").replace('target = "MEDV"', 'target = "MEDV"\nseed = 1', 1)
            started = time.perf_counter()
            settings.write_text(changed, encoding="utf-8")
            outcome = next(line for line in server.stderr if line.startswith(("Rebuilt", "Error")))
            if outcome.startswith("Error"):
                sys.exit(outcome)
            print(time.perf_counter() - started)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
