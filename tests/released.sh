#!/usr/bin/env bash
# Uses today's library and program as the users of each release do: with its headers, and with its copies of the classic
# and classroom kernels. Takes the build folder.
set -euo pipefail

build=$(realpath "$1")
cd "$(dirname "$0")/released"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for headers in */ ../../src/include; do
    cc -std=c99 -Wall -Werror -I "$headers" caller.c -L "$build" -lclsort -lOpenCL -o "$work/c"
    c++ -std=c++17 -Wall -Werror -I "$headers" caller.cpp -L "$build" -lclsort -o "$work/cpp"
    LD_LIBRARY_PATH=$build "$work/c"
    LD_LIBRARY_PATH=$build "$work/cpp"
done

# Takes a kernel file, and a command that must work with a release's copy and fail once that is spoilt.
loads() {
    rm -rf "$work/kernels"
    cp -r "$release/kernels" "$work"
    "$build/clsort" "${@:2}" --kernel-dir "$work/kernels" >/dev/null
    echo '#error spoilt' >>"$work/kernels/$1"
    if "$build/clsort" "${@:2}" --kernel-dir "$work/kernels" &>"$work/log" || ! grep -q spoilt "$work/log"; then
        echo "clsort ${*:2} no longer loads $1."
        return 1
    fi
}
for release in */; do
    loads BitonicSort.cl -a bitonic,bitonic-scalar -s 1000 --repeat 1
    loads OddEvenSort.cl -a odd-even,odd-even-naive,odd-even-half -s 100 --repeat 1
    loads classroom/ProveBitonic.cl prove -a bitonic -s 4
    loads classroom/ProveOddEven.cl prove -a odd-even -s 4
    loads classroom/Integrate.cl lab integrate --steps 1001 --iterations 7 --repeat 1
    loads classroom/Coalesce.cl lab coalesce --width 21 --height 10 --repeat 1
done
echo "What was written for a release still works."
