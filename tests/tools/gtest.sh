#!/usr/bin/env bash
# Takes patterns joined by colons, and the command of a GoogleTest program. That alone would pass if its tests were
# skipped, or if a pattern matched none. Here each pattern must match a test that passed, and none may be skipped.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

fail() {
    cat "$log"
    echo "$1" >&2
    exit 1
}

"${@:2}" --gtest_filter="$1" --gtest_color=no >"$log" 2>&1 || fail "A test of $1 failed."
! grep -q '^\[  SKIPPED \]' "$log" || fail "A test of $1 was skipped."
IFS=: read -ra patterns <<<"$1"
for pattern in "${patterns[@]}"; do
    name=${pattern//./\\.}
    grep "^\[       OK \] ${name//\*/[^ ]*} " "$log" || fail "No test is named $pattern."
done
