#!/usr/bin/env bash
# Checks that the portable kernels are OpenCL C 1.2, with none of the extensions that Clang-based drivers let pass, and
# that they refuse options and records that do not suit them. Takes the build folder.
set -euo pipefail
shopt -s inherit_errexit

build=$(realpath "$1")
cd "$(dirname "$0")/../kernels"

# Takes options, and reads the source.
compile() {
    clang -x cl -cl-std=CL1.2 -target spir64 -fsyntax-only -pedantic-errors -Wno-constant-logical-operand "$@" -
}

list() {
    for kind in gpu cpu; do
        ../tests/tools/list_builds.sh "$build" $kind
    done | sed 's/ -w / /' | sort -u
    echo "sorts/classic/ClassicKeys.cl -DKEY_BITS=32 -DMANTISSA_BITS=23 -DNUMPY_ORDER=0 -DVALUE_BITS=0"
    printf '%s -DFUNCTION=circle -DTILE=64 -DSPACING=16\n' ./*.cl classroom/*.cl
    printf '%s -DTILE=8 -DGROUP=64 -include ../src/program/classroom/exercises/starters/Prelude.h\n' ../src/program/classroom/exercises/starters/*.cl \
        ../tests/solutions/*.cl
}
all=$(list)

while read -ra words; do
    awk -f ../tests/tools/expand.awk "${words[0]}" | compile "${words[@]:1}" || { echo "in ${words[*]}" && exit 1; }
done <<<"$all"

for file in */*.cl */*/*.cl ../python/clsort/kernels/*.cl; do
    grep -q "^$file " <<<"$all" || { echo "list_builds.sh lists no build of $file." && exit 1; }
done

# Takes a kernel file, a sed script for its source and its options, and what the compiler must then say.
refuses() {
    local words log
    read -ra words <<<"$(grep -m 1 "^$1 " <<<"$all" | sed "$2")"
    if log=$(awk -f ../tests/tools/expand.awk "$1" | sed "$2" | compile "${words[@]:1}" 2>&1) || ! grep -q "$3" <<<"$log"; then
        echo "$1 did not say '$3' after '$2'."
        return 1
    fi
}
refuses sorts/sample/Finish.cl 's/-DKEY_BITS=[0-9]*/-DKEY_BITS=128/' 'KEY_BITS must be'
refuses sorts/sample/Finish.cl 's/uint may_tie;/uint may_tie, more[2048];/' 'FinishSpace_must_fit'
refuses sorts/sample/Carve.cl 's/uint unsettled;/uint unsettled, more[4096];/' 'CarveSpace_must_fit'
refuses sorts/sample_cpu/Sort.cl 's/Repeats repeats;/Repeats repeats, more;/' 'Workspace_must_fit'
echo "The kernels are standard OpenCL C 1.2."
