#!/usr/bin/env bash
# Checks that the build refuses includes that go the wrong way.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,kernels,python,src} "$work"
cmake -G "Unix Makefiles" -S "$work" -B "$work/build" -DCLSORT_BUILD_TESTS=OFF -DCLSORT_INSTALL=OFF >/dev/null

# Takes a layer's folder under src, a new file in it, what that includes, and what the build must say.
refuses() {
    local layer=${1#*/}
    local target=src/${1%%/*}/CMakeFiles/clsort_${layer/\//_}.dir
    echo "#include $3" >"$work/src/$1/$2"
    cmake "$work/build" >/dev/null
    # This is the first step of the layer's build. The whole would compile the layers below first.
    if make -C "$work/build" -f "$target/build.make" "$target/depend" >"$work/log" 2>&1 ||
        ! grep -q "$4" <(tr -s ' \n' ' ' <"$work/log"); then
        echo "The build did not say '$4' of $3 in $1/$2."
        return 1
    fi
    rm "$work/src/$1/$2"
}
refuses support/base upward.hpp '"model/request.hpp"' 'goes the wrong way'
refuses support/base system.hpp '<unistd.h>' 'belongs in the layer os'
refuses library/sorts plan.hpp '"ops/driver.hpp"' 'would let a plan call OpenCL'
refuses library/sorts job.hpp '"jobs/job.hpp"' 'goes the wrong way'
refuses program/files engine.hpp '"engine/engine.hpp"' 'goes the wrong way'
refuses program/files/command insides.hpp '"api/inspect.hpp"' 'goes the wrong way'
refuses program/bench engine.hpp '"engine/engine.hpp"' 'goes the wrong way'
echo "The build refuses includes that go the wrong way."
