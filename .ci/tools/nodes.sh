#!/usr/bin/env bash
# The Node versions that the packed package is tried on.
set -euo pipefail
for version in 20.20.2 22.22.3 24.16.0 26.10.0; do
  major=${version%%.*}
  [ -x ".tools/node$major/bin/node" ] || micromamba create -q -y -p "$PWD/.tools/node$major" -c conda-forge "nodejs=$version"
done
