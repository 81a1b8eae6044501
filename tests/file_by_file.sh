#!/usr/bin/env bash
# Compiles and lints each source on its own. The usual build joins a layer's sources, which hides a missing include and
# turns off clang-tidy's checks of the main file. Takes clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S . -B build/apart -DCMAKE_UNITY_BUILD=OFF -DCLSORT_WERROR=ON -DCLSORT_BUILD_PEERS=ON >/dev/null
grep -oP '"file": "\K.*\.cpp' build/apart/compile_commands.json | grep -v "^$PWD/build/" |
    xargs -d '\n' -n 1 -P "$(nproc)" "${1:-clang-tidy}" -p build/apart --quiet
