#!/usr/bin/env bash
# Runs every kernel on a simulated device that reports data races, barrier divergence and accesses out
# of range. The GPU kernels are built here as a GPU builds them, which they are not on a CPU device.
set -euo pipefail

clsort=$1
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Oclgrind cannot run some of what the optimiser produces.
simulate() {
    echo "oclgrind: $*"
    oclgrind --data-races --max-wgsize 64 --local-mem-size 16384 --log "$log" \
        --build-options "-cl-opt-disable -DINLINE=static" "$clsort" bench --repeat 1 "$@" >/dev/null
    if [[ -s $log ]]; then
        head -n 40 "$log"
        exit 1
    fi
}

simulate -s 37 -k f32 -a bitonic,bitonic-scalar,odd-even,odd-even-naive,odd-even-half
simulate -s 1100 -k f32 -a bitonic-fused
simulate -s 1500 -a radix --mode keys,argsort --distribution uniform,zipf,reversed \
    --tune pieces_limit=0,max_fan=4,line_fill=25,tree_fill=20,finish_loops=1 --tune pieces_limit=0,line_fill=200,wide=1
surveyed=pieces_limit=0,max_fan=4,line_fill=25,tree_fill=20,survey_from=32
simulate -s 1500 -a radix --distribution uniform,zipf --tune $surveyed,survey_slack=1 --tune $surveyed,survey_slack=500
simulate -s 1500 -a radix -k u64 --mode pairs64 --distribution low-entropy --tune pieces_limit=0
simulate -s 1500 -a radix-cpu --mode keys,pairs --distribution uniform,zipf,reversed --tune single_limit=0,width=8
simulate -s 8200 -a radix-cpu --distribution low-entropy
simulate -s 2500 -a radix,radix-cpu --mode keys,argsort --rows 5,100 --segments 1100,power-law --local-size 32 \
    --tune short_limit=64,bucket_kib=1
simulate -s 9000 -a radix --segments 8500 --local-size 32
simulate -s 9000 -a radix,radix-cpu --top 3 --distribution few-unique
