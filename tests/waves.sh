#!/usr/bin/env bash
# On llvmpipe, which runs real waves as wide as its vectors: stable sorts must need few repairs, and `clsort tune` must
# work. Takes the program, beside which .ci/run has put the drivers. A further --all adds waves of 16.
set -euo pipefail

clsort=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work

on_llvmpipe() {
    "$(dirname "$0")/on_driver.sh" rusticl "$(realpath "$(dirname "$clsort")")/drivers/rusticl" "$clsort" "$@"
}

# Takes flags, and prints the percentage of repaired tiles in each row.
repairs() {
    on_llvmpipe bench -t gpu -s 2^18 --mode pairs --distribution morton30 --profile --repeat 1 "$@" |
        awk '/tiles repaired/ { print int(100 * $(NF - 4) / $(NF - 2)) }' | xargs
}

for lanes in 4 8 ${2:+16}; do
    # The second row takes the waves for wider than they are.
    read -r own mistaken <<<"$(LP_NATIVE_VECTOR_WIDTH=$((32 * lanes)) repairs --tune wave_width=32)"
    echo "Waves of $lanes: $own% of tiles are repaired, and $mistaken% if they are taken for 32."
    test "$own" -eq 0 -a "$mistaken" -gt 50
done

on_llvmpipe tune -t gpu --only pairs32 --seconds 30 | tee "$work/report"
grep -q '^pairs32 ' "$work/report"
settings=$(awk '/^pairs32 .*=/ { print $NF }' "$work/report")
grep -lZ '^tuned rows' "$work"/clsort/* | xargs -0 grep -qaF -- "$settings"
