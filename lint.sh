#!/usr/bin/env bash
# Runs ruff, mypy and import-linter. The last two read a copy that is laid out as the installed package.
set -euo pipefail
cd "$(dirname "$0")"
ruff check .
ruff format --check .

root=$PWD
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r dem "$copy"
cp -r corpora learners predictors experiments "$copy/dem"
cd "$copy"
mypy --config-file "$root/setup.cfg" --cache-dir "$root/.mypy_cache" dem
PYTHONPATH=. lint-imports --config "$root/setup.cfg" --no-cache
