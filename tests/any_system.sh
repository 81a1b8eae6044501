#!/usr/bin/env bash
# Tries what differs between systems, from outside the program. Takes the command that runs it, such as wine and a path.
set -euo pipefail

command=("$@")
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "Line $LINENO of $0 failed." >&2' ERR
cd "$work"
export LC_ALL=C.UTF-8

clsort() {
    "${command[@]}" "$@"
}

# Takes an exit status, words of the message, and the arguments.
fails() {
    local status=0
    clsort "${@:3}" 2>message || status=$?
    ((status == $1)) && [[ $(<message) == *"$2"* ]]
}

echo "The device, and the host's own sorts"
clsort -s 2^18 -a auto,bitonic | grep -c verified | grep -qx 2
clsort bench -a host -s 2,17,1000,100000 -k all --distribution any-bits --mode keys,argsort --repeat 1 >/dev/null

echo "Standard streams carry every byte"
printf '\x1a\r\n\n\x00\xff' | clsort sort --format raw -k u8 | cmp - <(printf '\x00\n\n\r\x1a\xff')
printf 'b\r\na\r\n' | clsort sort | cmp - <(printf 'a\r\nb\r\n')
printf 'b\na\n' | iconv -t UTF-16 | clsort sort | cmp - <(printf 'a\nb\n' | iconv -t UTF-16)

echo "Names in any script"
mkdir 'σκουπίδια 😀'
printf 'größe,名前\n2,b\n1,a\n' >'表 é.csv'
clsort sort '表 é.csv' -c GRÖßE -o 'σκουπίδια 😀/結果.csv.zst'
clsort sort 'σκουπίδια 😀/結果.csv.zst' -c 名前 --check
fails 2 "cannot open 'нет'" sort нет
fails 2 'is a folder' sort 'σκουπίδια 😀'
clsort kernels ядра >/dev/null
echo 'broken' >ядра/BitonicSort.cl
fails 2 'has been changed' kernels ядра
fails 2 'has been changed' exercise start comparator -o ядра/BitonicSort.cl
fails 1 'did not compile' -a bitonic -s 64 --kernel-dir ядра >/dev/null

echo "A file is replaced whole, or not at all"
mkdir à-part
seq 2500000 >expected
shuf expected >given
for flags in "" "--memory 8M --temp-dir à-part"; do
    cp given à-part/keys
    # shellcheck disable=SC2086
    clsort sort à-part/keys -o à-part/keys $flags
    cmp à-part/keys expected
done
fails 2 'words' sort - -k i32 -o à-part/keys <<<$'1\n2\nwords\n3'
cmp à-part/keys expected
test "$(ls -A à-part)" = keys
fails 1 'cannot write' sort given -o absent/keys
{ clsort sort given --top 500000 2>message || true; } | head -n 1 | grep -qx 1
test -z "$(sed '/^pocl warning/d' message)"

echo "Colour on a terminal, and only there"
trace=$(printf '%q ' "${command[@]}" trace --keys 2,1)
env -u NO_COLOR TERM=xterm script -qec "$trace" /dev/null </dev/null | grep -cP '\e\[[0-9;]*[1-9][0-9;]*m' >/dev/null
plain=$(clsort trace --keys 2,1)
[[ $plain && $plain != *$'\e'* ]]

# Under qemu a program cannot start itself.
[[ ${command[0]} != qemu-* ]] || exit 0
echo "The grader's child, and its deadline"
cp "$root/tests/solutions/comparator.cl" right.cl
clsort exercise grade comparator right.cl --no-oclgrind --time-limit 86400 >/dev/null
sed '0,/{$/s//{ while (*(volatile global int*)keys != 123456789) {}/' right.cl >endless.cl
fails 1 '' exercise grade comparator endless.cl --no-oclgrind --time-limit 2 --json >verdict
grep -q '"timeout"' verdict
