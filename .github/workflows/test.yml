# The suite on each system that users have, at the newest libraries and at the lower bounds.
# .ci/run is the full check, with the browser tests, and needs Debian.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        libraries: [highest, lowest-direct]
        include:
          - libraries: highest
            python: "3.13"
          - libraries: lowest-direct
            python: "3.11"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UV_RESOLUTION: ${{ matrix.libraries }}
    steps:
      - name: Keep line endings as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: uv venv
      - run: uv pip install --editable . --group test
      - run: uv run --no-sync pytest --ignore tests/browser
