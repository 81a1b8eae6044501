#!/usr/bin/env bash
# Checks that the portable kernels are OpenCL C 1.2, with none of the extensions that Clang-based drivers let pass.
set -euo pipefail
cd "$(dirname "$0")/../kernels"

options=(-DGROUP=64 -DITEMS=8 -DMAX_FAN=256 -DFINISH_TILE=1024 -DSPLIT_TILE=512 -DOVERSAMPLING=32 -DAHEAD=0 -DLOOPS=0
    -DKEYS_EACH=2 -DPIECES_EACH=2 -DWIDE=0 -DUSE_PTX=0 -DON_CPU=0 -DCAPPED=0 -DWIDTH=8 -DUSE_BUILTINS=0
    -DCUT_BYTES=1000000 -DWORKSPACE_BYTES=1000000 -DCOUNTERS=8192 -DSTASH=1 -DFUNCTION=circle)

# Takes the options for the keys, and the files.
check() {
    local keys file own
    read -ra keys <<<"$1"
    shift
    for file in "$@"; do
        own=()
        [[ $file != cpu/* ]] || own=(-UMAX_FAN -UOVERSAMPLING)
        awk -f ../tests/expand.awk "$file" |
            clang -x cl -cl-std=CL1.2 -target spir64 -fsyntax-only -pedantic-errors -Wno-constant-logical-operand "${options[@]}" "${keys[@]}" \
                "${own[@]}" - || { echo "in $file, with ${keys[*]}" && return 1; }
    done
}

check "-DKEY_BITS=32 -DKEY_FLOAT=1 -DVALUE_BITS=0 -DORDERED=0" ./*.cl gpu/[^T]*.cl cpu/*.cl classroom/*.cl
for keys in "-DKEY_BITS=8 -DKEY_FLOAT=0 -DVALUE_BITS=32" "-DKEY_BITS=64 -DKEY_FLOAT=1 -DVALUE_BITS=64"; do
    check "$keys -DORDERED=1" gpu/[CFMP]*.cl gpu/S[aehp]*.cl cpu/*.cl
done
check "-DKEY_BITS=16 -DKEY_FLOAT=1 -DVALUE_BITS=0" tally/Tally.cl
for file in ../src/program/classroom/starters/*.cl ../tests/solutions/*.cl; do
    check "-DTILE=8 -include ../src/program/classroom/starters/Prelude.h" "$file"
done
echo "The kernels are standard OpenCL C 1.2."
