#!/usr/bin/env bash
# Checks that the build refuses includes that go the wrong way.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,kernels,python,src} "$work"
cmake -S "$work" -B "$work/build" -DCLSORT_BUILD_PROGRAM=OFF -DCLSORT_INSTALL=OFF >/dev/null

# Takes a new file of the layer base, what it includes, and what the build must say.
refuses() {
    echo "#include $2" >"$work/src/library/base/$1"
    if cmake --build "$work/build" --target clsort_base >"$work/log" 2>&1 || ! tr -s ' \n' ' ' <"$work/log" | grep -q "$3"; then
        echo "The build did not say '$3' of $2 in $1."
        return 1
    fi
    rm "$work/src/library/base/$1"
}
refuses upward.hpp '"model/request.hpp"' 'goes the wrong way'
refuses system.hpp '<unistd.h>' 'belongs in the layer os'
refuses plan.hpp '"base/driver.hpp"' 'would let a plan call OpenCL'
echo "The build refuses includes that go the wrong way."
