#!/usr/bin/env bash
# Builds the stand-alone sample with the command that the manual shows, and runs it. Takes clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=src/sample/BitonicSort.cpp
read -ra command < <(grep -m 1 "^c++ .*$source" docs/classroom.md)
"${command[@]}" -Wall -Wextra -Wconversion -Werror -o "$work/sample"
"${1:-clang-tidy}" --quiet $source -- -std=c++17
(($(wc -l <$source) < 200))

# Takes the exit status, a text that the output must have, and flags.
expect() {
    local output status=0
    output=$("$work/sample" "${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        echo "With '${*:3}' the sample exited with $status, and said: $output"
        exit 1
    fi
}
expect 0 PASSED
expect 0 PASSED -p 0 -t all -d 0 -r -s 4
expect 0 PASSED --odd-even -r -s 256
expect 0 PASSED -t CL_DEVICE_TYPE_ALL -s 4
expect 0 PASSED -t 'CL_DEVICE_TYPE_CPU|GPU+accelerator' -s 4
device=$("$work/sample" -s 4 | sed -n 's/^Device: //p')
expect 0 PASSED -d "${device~~}" -s 4
expect 0 "the driver may still compile: 4 keys" -s 4
expect 0 "Second run: 4 keys" -s 4
expect 0 --reverse-sort -h
expect 1 "-t takes" -t cpu+abacus
OCL_ICD_VENDORS=$work OCL_ICD_FILENAMES='' expect 1 "no OpenCL driver is installed. Install"
expect 1 "a power of two" -s 1000
expect 1 "no device matches" -d absent
expect 1 "cannot read" --kernel-dir "$work"
sed 's/falls(left, stage + 1/falls(left, stage/' kernels/BitonicSort.cl >"$work/BitonicSort.cl"
expect 1 FAILED --kernel-dir "$work" -s 64
echo "kernel void broken(" >"$work/BitonicSort.cl"
expect 1 expected --kernel-dir "$work"
echo "The sample passes, and fails when it should."
