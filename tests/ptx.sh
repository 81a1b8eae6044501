#!/usr/bin/env bash
# Compiles the kernels as each generation of NVIDIA's GPUs gets them: to PTX with Clang, and on with NVIDIA's ptxas,
# which refuses an instruction or an amount of local memory that a generation lacks. Takes the build folder.
set -euo pipefail

build=$(realpath "$1")
cd "$(dirname "$0")/../kernels"
if ! command -v ptxas >/dev/null; then
    echo "There is no ptxas, so NVIDIA's kernels cannot be compiled. conda-forge's cuda-nvcc-tools has it." >&2
    exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Takes a compute capability's major number, and the targets that must take its kernels.
assemble() {
    local file options target ptx
    ../tests/tools/list_builds.sh "$build" "$1" >"$work/builds"
    while read -r file options; do
        ptx=$work/$(cksum <<<"$file $options" | tr ' ' _).ptx
        # shellcheck disable=SC2086
        [[ -s $ptx ]] || awk -f ../tests/tools/expand.awk "$file" |
            clang-15 -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_80 -Xclang -target-feature -Xclang +ptx70 \
                -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc -w -O2 -S -Dasm=__asm__ \
                ${options/-cl-nv-maxrregcount=/-DREGISTERS=} - -o "$ptx" || return
        for target in "${@:2}"; do
            ptxas -O0 -arch "$target" "$ptx" -o /dev/null || { echo "for $target, in $file $options" && return 1; }
        done
    done <"$work/builds"
}

assemble 8 sm_80 sm_86 sm_89
# The drivers of the H100 and the H200 take what sm_90a does. Later GPUs get kernels that need no such target.
assemble 9 sm_90a
assemble 10 sm_100 sm_120
if assemble 9 sm_86 >"$work/refusal" 2>&1 || ! grep -q 'too much shared data' "$work/refusal"; then
    echo "ptxas took Hopper's kernels for sm_86, which they do not fit."
    exit 1
fi
echo "Each generation takes its kernels."
