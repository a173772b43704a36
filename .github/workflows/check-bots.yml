# This runs a stranger's code, the Makefile included, so it gets no secret and may write nothing.
name: Check submitted bots

on:
  pull_request:
    paths: ["bots/submitted/**"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make check-submissions
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
