#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, and threads that share a sorter under
# ThreadSanitizer. Only the host code is instrumented. Arguments go to ctest, in place of the usual choice of tests.
set -euo pipefail
cd "$(dirname "$0")/.."

# Takes a folder, the sanitizers and a target.
build() {
    cmake -S . -B "$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_nanobind=ON \
        -DCMAKE_CXX_FLAGS="-Og -g1 -fsanitize=$2 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS" >/dev/null
    cmake --build "$1" --target "$3" --parallel "$(nproc)" >/dev/null
}

if (($# == 0)); then
    set -- -LE 'unsanitizable|repetitive'
fi

# LLVM, inside PoCL, replaces the signal stack. The shim is preloaded ahead of the sanitizer's runtime. The leak check
# may crash when it follows the thread-local data of a driver that was loaded late.
export ASAN_OPTIONS=use_sigaltstack=0:verify_asan_link_order=0:intercept_tls_get_addr=0
export LSAN_OPTIONS=suppressions=$PWD/tests/tools/driver_leaks.txt:print_suppressions=0
build build/asan address,undefined clsort_tests
ctest --test-dir build/asan --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"

# ThreadSanitizer cannot start where the kernel places memory too randomly, and may not be asked to stop.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=()
mkdir -p build/tsan
if ! c++ -fsanitize=thread -x c++ - -o build/tsan/probe <<<'int main() {}' || ! "${fixed[@]}" build/tsan/probe; then
    echo "ThreadSanitizer does not run on this machine." >&2
    exit 1
fi
"${fixed[@]}" bash -ec "$(declare -f build); build build/tsan thread clsort_library_tests"
export TSAN_OPTIONS=halt_on_error=1:suppressions=$PWD/tests/tools/thread_races.txt
tests/tools/gtest.sh '*Thread*:*TheCapOnDeviceMemory*:*WaitsForTheList*' "${fixed[@]}" build/tsan/clsort_library_tests
