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
    percentages=$(LP_NATIVE_VECTOR_WIDTH=$((32 * lanes)) repairs --tune wave_width=32)
    read -r own mistaken <<<"$percentages"
    echo "Waves of $lanes: $own% of tiles are repaired, and $mistaken% if they are taken for 32."
    test "$own" -eq 0 -a "$mistaken" -gt 50
done

on_llvmpipe tune -t gpu --only pairs32 --seconds 30 | tee "$work/report"
# The cache must hold just what the report says. After its key and a zero byte, an entry has a line for each of the
# four rows, which is empty for the usual shapes.
reported=$(grep -oP '^pairs32 .*  \K(\(the usual\)|\w+=\S+)$' "$work/report")
entry=$(grep -l '^tuned rows' "$work"/clsort/*)
kept=$(tail -zn 1 "$entry" | tr '\n' ';')
if [[ $kept != ";;${reported#(the usual)};" ]]; then
    echo "clsort tune reported $reported for the third row, and kept '$kept'."
    exit 1
fi
