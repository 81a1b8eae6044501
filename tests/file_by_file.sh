#!/usr/bin/env bash
# Compiles and lints each source of the library and the program on its own. The usual build joins a layer's sources,
# which hides a missing include and turns off clang-tidy's checks of the main file. Takes clang-tidy. The tests and
# the peers are linted as that build joins them, unless --all follows. The sources for Windows need mingw-w64.
set -euo pipefail
cd "$(dirname "$0")/.."

# Takes a build folder, and a pattern for sources of it.
list() {
    grep -oP '"file": "\K.*\.(cpp|cxx)' "$1/compile_commands.json" | grep -P "^\Q$PWD\E/($2)" | sed "s|^|-p=$1\n|"
}

cmake -S . -B build/apart -DCMAKE_UNITY_BUILD=OFF -DCLSORT_WERROR=ON -DCLSORT_BUILD_PEERS=ON \
    -DPython_EXECUTABLE=/usr/bin/python3 >/dev/null
# IPS4o, where it is installed, needs a header that only GCC has here.
mkdir -p build/openmp
ln -sf "$(g++ -print-file-name=include/omp.h)" build/openmp
{
    if (($# > 1)); then
        list build/apart 'src|python|tests|bench'
    else
        list build '(build/)?(tests|bench)/'
        list build/apart 'src|python'
    fi
} | xargs -d '\n' -n 2 -P "$(nproc)" "${1:-clang-tidy}" --quiet --extra-arg="-idirafter$PWD/build/openmp"
"${1:-clang-tidy}" --quiet examples/*.cpp -- -std=c++20 -Isrc/include
"${1:-clang-tidy}" --quiet src/support/os/windows/*.cpp -- -std=c++20 -Isrc/support -DNOMINMAX -DWIN32_LEAN_AND_MEAN \
    --target=x86_64-w64-mingw32 --sysroot=/usr
