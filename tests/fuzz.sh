#!/usr/bin/env bash
# Fuzzes the file parsers under AddressSanitizer and UndefinedBehaviorSanitizer. It needs Clang.
# Arguments go to libFuzzer, such as -max_total_time=600. What it has found stays in build/fuzz/corpus.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S . -B build/fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DCLSORT_BUILD_FUZZER=ON \
    -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS" \
    >/dev/null
cmake --build build/fuzz --target clsort_fuzzer --parallel "$(nproc)" >/dev/null

# The first byte of each input chooses the options.
mkdir -p build/fuzz/corpus
cd build/fuzz
printf '\0Title\n1.5\n-2e3\n0x1F\nNA\n1,234.5\n99999999999999999999\ninf\n' >corpus/lines
printf '\0[3, 1.5, -2]\n' >corpus/list
printf '\3sep=;\r\nReport\r\n\r\nb;a\r\n"x\r\n""y";1.234,5 kg\r\nz;7 kg\r\nTotal;9' >corpus/table
printf '\2a,b\n13/04/20 9:05 PM,2020-W10-3T10:00:00.1234567+02:00\n1 Mar 2021,20200304T1015Z\n' >corpus/dates
printf '\5# by text\nname,n\nchr10 "a",1\nchr2,(5)\n# aside\nChr2,3K\n' >corpus/texts
# shellcheck disable=SC2016
printf '\3a  size b c\nx  $1.5M  2 weeks ago\ny  <5    v1.2-rc1\n---\nz  ::1   Jan-24\n' >corpus/kinds
printf '\1\377\3763\0\n\0001\0' >corpus/utf16
printf "\0\223NUMPY\1\0\070\0{'descr': '>i2', 'fortran_order': True, 'shape': (2,2)}\n12345678" >corpus/array
if ! ./clsort_fuzzer corpus -max_len=400 -timeout=20 "$@" 2>log; then
    tail -n 60 log
    exit 1
fi
tail -n 1 log
