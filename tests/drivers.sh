#!/usr/bin/env bash
# Runs the self-test on each OpenCL implementation that needs no GPU. Takes the program.
# Intel's CPU runtime is used if the system has it, or if conda-forge's is in the folder CLSORT_INTEL_RUNTIME.
set -euo pipefail

clsort=$1

"$clsort" selftest -p portable

echo "PoCL, with small groups and little memory:"
POCL_MAX_WORK_GROUP_SIZE=16 POCL_MEMORY_LIMIT=1 "$clsort" selftest -p portable

if [[ -n ${CLSORT_INTEL_RUNTIME:-} ]]; then
    # Without its own newer libraries, it drops out of the list of platforms.
    OCL_ICD_VENDORS=$CLSORT_INTEL_RUNTIME/etc/OpenCL/vendors \
        LD_PRELOAD=$CLSORT_INTEL_RUNTIME/lib/libstdc++.so.6:$CLSORT_INTEL_RUNTIME/lib/intel-ocl-cpu/libtbb.so.12 \
        "$clsort" selftest -p intel -t cpu
elif "$clsort" -p intel -t cpu -s 0 >/dev/null 2>&1; then
    "$clsort" selftest -p intel -t cpu
else
    echo "Intel's CPU runtime is not installed, so it is left out."
fi
