#!/usr/bin/env bash
# Checks the GitHub workflows, for `make lint`. Where actionlint is missing, it goes into .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.7.12
home="$PWD/.venv/actionlint-$version"
PATH="$home/bin:$PATH"

if ! command -v actionlint >/dev/null; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$home" --channel conda-forge "actionlint>=$version"
  elif command -v go >/dev/null; then
    GOBIN="$home/bin" go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
  else
    echo "The workflows were not checked: that needs actionlint, micromamba or go." >&2
    [ -z "${CI:-}" ]  # which only CI takes as a failure
    exit
  fi
fi
actionlint
