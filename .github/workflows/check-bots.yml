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
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make check-submissions
        env:
          # HEAD merges the pull request into main as it is now. The event's base.sha can be
          # older, and would bring in the bots that others have added since.
          BASE: HEAD^1
