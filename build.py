"""Build the starter blog into site/. Any arguments go to the kaiki command instead."""

import sys
from pathlib import Path

from kaiki.commands.cli import main

if __name__ == "__main__":
    root = Path(__file__).parent
    main(sys.argv[1:] or ["build", str(root / "templates" / "starter"), "--out", str(root / "site")])
