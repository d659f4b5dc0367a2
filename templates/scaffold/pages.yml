# Builds the blog on every push and deploys it to GitHub Pages. Your tables have to be in the repository:
# .gitignore keeps them out, so commit each one that anyone may see with `git add -f`.
# In Settings > Pages, set the source to "GitHub Actions".
# If you run `kaiki publish` instead, delete this file: that goes with "Deploy from a branch".
name: Publish

env:
  # The git URL to install Kaiki from, such as "https://github.com/OWNER/kaiki.git". Add @TAG or @COMMIT to pin it.
  KAIKI_SOURCE: ""

on:
  push:
    branches: [main, master]
  workflow_dispatch:

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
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
      - name: Build
        run: kaiki build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
