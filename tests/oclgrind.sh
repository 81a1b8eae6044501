#!/usr/bin/env bash
# Runs every kernel on a simulated device that reports data races, barrier divergence, accesses out of range and uses
# of uninitialised values. The GPU kernels are built here as a GPU builds them, which they are not on a CPU device.
set -euo pipefail

build=$1
folder=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

checks="--data-races --uninitialized --check-api"

# Takes Oclgrind's flags and a command. Fails, and shows why, if the command fails or Oclgrind reports anything.
# With `tests` set to a pattern, the command is a GoogleTest program.
simulate() {
    local log
    log=$(mktemp -p "$work")
    # shellcheck disable=SC2086
    if ! ${tests:+"$folder/tools/gtest.sh" "$tests"} oclgrind $checks --log "$log" "$@" >"$log.out" 2>&1 || [[ -s $log ]]; then
        echo "oclgrind $*"
        head -n 40 "$log"
        tail -n 40 "$log.out"
        return 1
    fi
}

small=(--max-wgsize 256 --local-mem-size 16384)
run_test=("$build/clsort_tests" --gtest_also_run_disabled_tests)
tests='Simulated.*EveryKernel' simulate "${small[@]}" "${run_test[@]}" &
every_kernel=$!
tests='Simulated.*Groups*' simulate "${small[@]}" "${run_test[@]}"
tests='Simulated.*Groups*' simulate "${run_test[@]}"
simulate "$build/clsort" -a radix -s 300 --repeat 1
simulate "$build/clsort" prove -s 3
# Oclgrind's check for uninitialised values crashes on this kernel.
checks=${checks/--uninitialized/} simulate "$build/clsort" --pairs -a bitonic
# A student gives no size, so the program must choose one that a simulator can bear.
simulate "$build/clsort" -a auto,radix,radix-cpu,radix-plain,bitonic-fused,bitonic,bitonic-scalar
simulate "$build/clsort" -a odd-even,odd-even-naive,odd-even-half
simulate "$build/clsort" lab integrate --steps 1001 --iterations 7 --local-size 13 --repeat 1
simulate "$build/clsort" lab integrate
checks=${checks/--uninitialized/} simulate "$build/clsort" lab ladder -s 500 --odd-even-size 8 --repeat 1
simulate --global-mem-size 16384 "$build/clsort" lab coalesce --width 21 --height 10 --local-size 16 --repeat 1

# The Python package's own kernels, with Debian's pyopencl. Oclgrind lacks some instructions of their optimised code.
PYTHONPATH=$build/package PYOPENCL_NO_CACHE=1 simulate --build-options -cl-opt-disable \
    /usr/bin/python3 -B "$folder/python/kernel_builds.py" --try

# The checks must be able to fail. Takes a kernel file, a sed script that breaks it, and what Oclgrind must then say.
notices() {
    "$build/clsort" kernels --force "$work/kernels" >/dev/null
    sed -i "$2" "$work/kernels/$1"
    if simulate "$build/clsort" -a radix -s 300 --local-size 32 --repeat 1 --kernel-dir "$work/kernels" >"$work/report" ||
        ! grep -q "$3" "$work/report"; then
        echo "Oclgrind did not report '$3' after '$2' in $1"
        return 1
    fi
}
notices block/TileBins.h '/mine\[i\] = item/,/next\[i\] = item/{/SYNC/d}' 'data race'
notices block/TileSort.h 's/space->mended = space/space/' 'ninitialized'
notices sorts/sample/Gather.h 's/\[has ? i \* LANES : 0\]/[has ? i * LANES + 1 : 0]/' 'Invalid read'

wait $every_kernel
echo "Oclgrind found nothing, and noticed three faults that were put in."
