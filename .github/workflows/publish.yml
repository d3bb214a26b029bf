name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

env:
  EDITION: html # or student, to publish the book without solutions

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Install TeX and Poppler # the runner has Chromium already
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends latexmk texlive-xetex \
            texlive-latex-extra texlive-latex-recommended texlive-fonts-recommended \
            fonts-texgyre fonts-dejavu-core poppler-utils
      - run: make test # not lint, which would hold up a page for the style of its code
      - run: make editions
      - run: make test-site test-editions
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/${{ env.EDITION }}

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
