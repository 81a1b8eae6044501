#!/usr/bin/env bash
# Checks that the program compiles with Clang and libc++, as on macOS. tests/python.sh builds the library so. Takes the
# build folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

for layer in "$1"/src/program/CMakeFiles/*.dir/Unity/*.cxx; do
    clang++-19 -stdlib=libc++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -DFMT_HEADER_ONLY -DCLSORT_VERSION='""' \
        -DCLSORT_PLUGIN_FOLDER='""' -I"$root"{,/src/{include,support,library,program}} "$layer"
done
