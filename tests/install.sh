#!/usr/bin/env bash
# Uses clsort from outside the checkout, in each way that docs/library.md offers. The consumers are that page's CMake
# snippets, and its examples and those of examples/, which must print what their "Prints:" comments say.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "Line $LINENO of $0 failed." >&2' ERR
cd "$work"

quietly() {
    if ! "$@" >log 2>&1; then
        cat log
        return 1
    fi
}

mkdir examples
awk '/^```(c|cpp|cmake)$/ { file = "examples/" ++count[$0] "." substr($0, 4); next }
     /^```$/ { file = "" }
     file { print > file }' "$root/docs/library.md"
clang-format --style="file:$root/.clang-format" --dry-run --Werror examples/*.c examples/*.cpp

run_example() {
    local program=$1 source=$2
    grep -oP '// Prints: \K.*' "$source" >expected || { echo "$source does not say what it prints." && return 1; }
    diff expected <("$program" || echo "exit status $?")
}

# Builds the first C and C++ examples in a folder, with a CMake snippet. Runs them there, and once they are installed.
# The other arguments go to CMake.
consume_with_cmake() {
    local folder=$1 snippet=$2 place
    shift 2
    mkdir -p "$folder"
    {
        echo 'cmake_minimum_required(VERSION 3.21)'
        echo 'project(consumer C CXX)'
        echo "add_executable(app $work/examples/1.cpp)"
        cat "$snippet"
        echo "add_executable(c_app $work/examples/1.c)"
        echo 'target_link_libraries(c_app PRIVATE clsort::clsort)'
        echo 'install(TARGETS app c_app)'
    } >"$folder/CMakeLists.txt"
    quietly cmake -S "$folder" -B "$folder/build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
    quietly cmake --build "$folder/build" --parallel "$(nproc)"
    quietly cmake --install "$folder/build" --prefix "$folder/prefix"
    for place in build prefix/bin; do
        run_example "$folder/$place/app" examples/1.cpp
        run_example "$folder/$place/c_app" examples/1.c
    done
    test -z "$(find "$folder" -type f \( -name clsort -o -name 'clsort_*tests' \))"
}

# The same for a project that knows only C. Takes the folder of a consumer, whose build it reuses, and CMake's flags.
consume_from_c() {
    sed -i 's/ C CXX)/ C)/; /[( ]app[ )]/d' "$1/CMakeLists.txt"
    rm -f "$1/build/c_app"
    quietly cmake -S "$1" -B "$1/build" "${@:2}"
    quietly cmake --build "$1/build" --parallel "$(nproc)"
    run_example "$1/build/c_app" examples/1.c
}

# Takes the folder of a consumer, and a pattern for a source. Prints the last level of optimisation that it got.
optimisation_of() {
    grep -m 1 "\"command\".*$2" "$1/build/compile_commands.json" | { grep -oP ' \K-O\w*' || echo none; } | tail -n 1
}

# Builds examples with pkg-config. The first argument is the prefix.
consume_with_pkg_config() {
    local found source flags compiler
    found=$(dirname "$(find "$1" -name clsort.pc)")
    shift
    read -ra flags <<<"$(PKG_CONFIG_PATH=$found pkg-config --cflags --libs clsort)"
    for source in "$@"; do
        case $source in
        *.c) compiler=(cc -std=c99 -pedantic) ;;
        */1.cpp) compiler=(c++ -std=c++17 -pedantic -Wconversion -Wshadow) ;;
        *) compiler=(c++ -std=c++20 -pedantic) ;;
        esac
        "${compiler[@]}" -Wall -Wextra -Werror "$source" "${flags[@]}" -o example
        LD_LIBRARY_PATH=$found/.. run_example ./example "$source"
    done
}

use_tree() {
    test -s "$1/share/man/man1/clsort.1" -a -s "$1/share/bash-completion/completions/clsort"
    test "$(printf '3\n1\n2\n' | "$1/bin/clsort" sort | xargs)" = "1 2 3"
    consume_with_cmake "$(mktemp -d -p .)" examples/1.cmake -DCMAKE_PREFIX_PATH="$1" -DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON
    consume_with_pkg_config "$1" examples/1.c examples/1.cpp
}

echo "install: cmake --install, then moved"
quietly cmake --install "$build" --prefix "$work/first"
mv first installed
use_tree "$work/installed"
consume_with_pkg_config "$work/installed" examples/[2-9].cpp installed/share/doc/clsort/examples/*.cpp
sed -E 's/clsort [0-9.]+ REQ/clsort 0.4 REQ/' examples/1.cmake >older.cmake
consume_with_cmake older older.cmake -DCMAKE_PREFIX_PATH="$work/installed" -DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON
echo "install: the links of the manual"
grep -roP --include='*.md' '\]\(\K(?!https?:)[^)# ]+(?=[)#])' installed/share/doc >links
while IFS=: read -r page link; do
    test -e "$(dirname "$page")/$link" || { echo "$page links to $link, which is not installed." && exit 1; }
done <links

library=$(find installed -name libclsort.so.2)
grep -oP '^CLSORT_API .*?\K\bclsort_\w+(?=\()' installed/include/clsort/clsort.h | sort |
    diff - <(nm -D --defined-only --format=just-symbols "$library" | sort)

echo "install: the tarball and the .deb"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
mkdir tarball
tar -xzf packages/clsort-*.tar.gz -C tarball --strip-components=1
use_tree "$work/tarball"
# Only libraries whose names stay the same from one release of Debian to the next.
diff <(dpkg-deb --field packages/clsort_*.deb Depends | tr , '\n' | awk '{ print $1 }' | sort -u | xargs) - \
    <<<"libc6 libgcc-s1 libstdc++6 libzstd1 ocl-icd-libopencl1 zlib1g"
dpkg-deb --extract packages/clsort_*.deb deb
use_tree "$work/deb/usr"

echo "install: FetchContent, without what only the program and the tests need"
git init -q -b main source
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -x -C source
git -C source add .
git -C source -c user.name=clsort -c user.email= commit -qm "The working tree"
fetching=(-DCLSORT_GIT_URL="file://$work/source" -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,ZLIB}"=ON")
consume_with_cmake static examples/2.cmake "${fetching[@]}" -DCMAKE_CXX_FLAGS=-ffast-math
test "$(optimisation_of static host/keys.cpp) $(optimisation_of static 1.cpp)" = "-O3 none"
test "$(cd static/prefix && echo */*)" = "bin/app bin/c_app"
archive=$(find static -name libclsort.a)
c++ -ffast-math -I"$root/src/include" "$root/tests/callers/fast_math.cpp" "$archive" -lOpenCL -o fast_math
./fast_math
# A caller's copy of OpenCL's C++ header must not stand in for the library's.
test -z "$(nm -C "$archive" 2>/dev/null | grep -P ' [WV] cl::')"
consume_from_c static -DCLSORT_INSTALL=ON

echo "install: the static library, installed and found"
quietly cmake --install static/build --prefix archive
consume_with_cmake found examples/1.cmake -DCMAKE_PREFIX_PATH="$work/archive"
rm -r found/build
consume_from_c found -DCMAKE_PREFIX_PATH="$work/archive"
consume_with_pkg_config "$work/archive" examples/1.c examples/1.cpp
grep -q '^Libs:.*nodelete' "$(find archive -name clsort.pc)"
quietly cmake -S "$root" -B alone -DBUILD_SHARED_LIBS=OFF
grep -q libclsort.a alone/src/library/CMakeFiles/clsort.dir/link.txt

echo "install: FetchContent, shared and for debugging"
# shellcheck disable=SC2016
consume_with_cmake shared examples/2.cmake "${fetching[@]}" -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG= -DCMAKE_INSTALL_RPATH='$ORIGIN/../lib'
test "$(optimisation_of shared host/keys.cpp)" = none
# Unoptimised and linked statically, the same objects share their inline functions with the caller.
mapfile -t objects < <(find shared/build/_deps -name '*.o')
c++ -ffast-math -I"$root/src/include" "$root/tests/callers/fast_math.cpp" "${objects[@]}" -lOpenCL -o fast_math
./fast_math
grep -q 'shared/prefix/.*libclsort.so' <(ldd shared/prefix/bin/app)

echo "install: a buffer in place of a View gets one error"
for call in 'sort(clsort::pairs(buffer, buffer))' 'sort(buffer)'; do
    echo "#include <clsort/clsort.hpp>
          struct Buffer { _cl_mem* get() const; } buffer;
          int main() { clsort::$call; }" >mistake.cpp
    c++ -std=c++17 -fsyntax-only -I"$root/src/include" mistake.cpp 2>log && exit 1
    test "$(grep -c error: log) $(grep -c 'error:.*clsort::View<T>' log)" = "1 1"
done

echo "install: all that is missing is named at once"
if cmake -S "$root" -B bare -DCMAKE_FIND_ROOT_PATH="$work/bare" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY >log 2>&1; then
    echo "CMake went on without any header." && exit 1
fi
grep -q 'apt install ocl-icd-opencl-dev .*libfmt-dev .*libzstd-dev .*libcxxopts-dev' <(tr -s ' \n' ' ' <log)
