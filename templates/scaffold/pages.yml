# Runs `kaiki publish` on every push, so this and your own `kaiki publish` add to the same gh-pages branch.
# In Settings > Pages, choose "Deploy from a branch" and gh-pages.
# If you publish only from your own computer, delete this file.
name: Publish

env:
  # The git URL to install Kaiki from, such as "https://github.com/OWNER/kaiki.git". Add @TAG or @COMMIT to pin it.
  KAIKI_SOURCE: ""

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: publish

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - name: Check KAIKI_SOURCE
        run: |
          if [ -z "$KAIKI_SOURCE" ]; then
            echo "::error::Set KAIKI_SOURCE in .github/workflows/pages.yml to the git URL of Kaiki. It is not on PyPI."
            exit 1
          fi
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Kaiki
        run: pip install "git+${KAIKI_SOURCE#git+}"
      - name: Build and publish
        env:
          GIT_COMMITTER_NAME: github-actions[bot]
          GIT_COMMITTER_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
        run: kaiki publish
