#!/usr/bin/env bash
# Runs the self-test on each OpenCL implementation that needs no GPU. Takes the program, beside which .ci/run has put
# the drivers that are not installed. A further --all adds the longest runs.
set -euo pipefail

clsort=$1
all=${2:-}
drivers=$(realpath -m "$(dirname "$clsort")/drivers")

# The tests have run most of this on the installed PoCL.
if [[ $all ]]; then
    "$clsort" selftest -p portable
    echo "PoCL, with small groups and little memory:"
    POCL_MAX_WORK_GROUP_SIZE=16 POCL_MEMORY_LIMIT=1 "$clsort" selftest -p portable
fi

# Takes a driver, and flags that select it.
on_driver() {
    "$(dirname "$0")/on_driver.sh" "$1" "$drivers/$1" "$clsort" selftest "${@:2}"
}

for driver in pocl7 intel rusticl; do
    if [[ ! -d $drivers/$driver/etc/OpenCL ]]; then
        echo "$drivers has no $driver; .ci/run installs it." >&2
        exit 1
    fi
done

# The self-test builds only the vector code that suits this processor.
"$(dirname "$0")/tools/gtest.sh" 'CpuQuicksort.EverySize*' "$(dirname "$0")/on_driver.sh" pocl7 "$drivers/pocl7" "${clsort}_tests"

# Each driver treats a failed command in its own way.
for driver in pocl7 intel rusticl; do
    "$(dirname "$0")/tools/gtest.sh" 'LateFaults.*:Events.AFailed*' "$(dirname "$0")/on_driver.sh" $driver "$drivers/$driver" \
        "${clsort}_library_tests"
done

# The Python package's own kernels, with Debian's pyopencl.
for driver in pocl7 intel rusticl; do
    PYTHONPATH=$(dirname "$clsort")/package PYOPENCL_NO_CACHE=1 "$(dirname "$0")/on_driver.sh" $driver "$drivers/$driver" \
        /usr/bin/python3 -B "$(dirname "$0")/python/kernel_builds.py" --try
done

# llvmpipe takes over ten minutes for the whole self-test, PoCL 7.1 five, and Intel's runtime three.
if [[ $all ]]; then
    on_driver pocl7 -p portable
    on_driver intel -p intel -t cpu
    on_driver rusticl -p rusticl -t gpu
else
    for sorts in boundary types "out of place" "stable pairs" argsort many "rows and" "host memory" queue bitonic odd-even radix; do
        on_driver pocl7 -p portable --only "$sorts"
    done
    on_driver intel -p intel -t cpu --only "types and distributions"
    on_driver intel -p intel -t cpu --only "stable pairs"
    on_driver rusticl -p rusticl -t gpu --only oversized
fi
