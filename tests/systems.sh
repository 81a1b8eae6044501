#!/usr/bin/env bash
# Builds clsort for other systems and with other compilers, on Debian for x86-64, and runs what can be run of each.
# Takes any of clang, newest, windows, macos and arm. The middle three need micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")

# Takes CMake's flags. After inlining, some builds of GCC warn falsely of bounds in fmt and in their own library.
build() {
    CXXFLAGS=-Wno-error=array-bounds cmake -S "$root" -B . -DCLSORT_WERROR=ON "$@" >/dev/null
    cmake --build . --parallel "$(nproc)" >/dev/null
}

# The same, with the tests. GoogleTest must come from the same compiler.
build_with_tests() {
    cmake -S /usr/src/googletest -B gtest -DBUILD_GMOCK=OFF --install-prefix "$PWD/prefix" "$@" &>gtest.log
    cmake --build gtest --target install >/dev/null
    build -DGTest_DIR="$PWD/prefix/lib/cmake/GTest" -DCMAKE_DISABLE_FIND_PACKAGE_nanobind=ON "$@"
}

# Another compiler must not see this system's C library, so it gets the libraries that are only headers apart.
share_headers() {
    mkdir -p prefix/include prefix/lib
    ln -sf /usr/include/{CL,fast_float,nlohmann,cxxopts.hpp} "$@" prefix/include
}

windows() {
    "$root/dev" install g++-mingw-w64-x86-64-posix wine wine64 dpkg-dev
    local tools=x86_64-w64-mingw32
    # Debian has no iconv for Windows.
    [[ -d conda ]] || CONDA_OVERRIDE_WIN=10 micromamba create -q -y -p "$PWD/conda" --platform win-64 -c conda-forge \
        libiconv zlib zstd python=3.13 numpy pytest hypothesis
    share_headers /usr/include/fmt "$PWD"/conda/Library/include/{iconv,zlib,zconf,zstd,zstd_errors}.h
    if [[ ! -f prefix/lib/libOpenCL.a ]]; then
        "$root/.ci/fetch-debian" sources "$release" source utf8proc
        cp sources/utf8proc-*/utf8proc.h prefix/include
        $tools-gcc-posix -O1 -DUTF8PROC_STATIC -c sources/utf8proc-*/utf8proc.c
        $tools-ar rc prefix/lib/libutf8proc.a utf8proc.o
        { echo EXPORTS && grep -oP '^cl\w+' /usr/include/CL/cl.h | sort -u; } >OpenCL.def
        $tools-dlltool -d OpenCL.def -D OpenCL.dll -l prefix/lib/libOpenCL.a
    fi
    # CMake cannot run Windows' Python, so it asks the same version for this system about itself.
    [[ -d tools ]] || micromamba create -q -y -p "$PWD/tools" -c conda-forge python=3.13 nanobind numpy
    build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=$tools-g++-posix -DCMAKE_PREFIX_PATH="$PWD/prefix" \
        -DCMAKE_LIBRARY_PATH="$PWD/conda/Library/lib" -DPython_EXECUTABLE="$PWD/tools/bin/python" \
        -DPython_INCLUDE_DIR="$PWD/conda/include" -DPython_LIBRARY="$PWD/conda/libs/python313.lib" \
        -DPython_NumPy_INCLUDE_DIR="$PWD/conda/Lib/site-packages/numpy/_core/include" \
        -DSKBUILD_SOABI= -DNB_SUFFIX{,_S}=.pyd
    cp conda/Library/bin/{charset,iconv,zlib,zstd}.dll .

    diff <(grep -oP '^CLSORT_API .*?\K\bclsort_\w+(?=\()' "$root/src/include/clsort/clsort.h" | sort) \
        <($tools-objdump -p libclsort.dll | sed -n '/Name Pointer\] Table/,/^$/s/.*\[ *[0-9]*\] //p' | sort)
    export WINEPREFIX=$PWD/wine WINEDEBUG=-all
    wine winecfg -v win10 2>/dev/null
    try_callers "$tools-g++-posix -static libclsort.dll" wine
    # Wine cannot describe a file that Linux's shell has opened, so the output is a pipe, and its own shell redirects.
    "$root/tests/any_system.sh" wine "$PWD/clsort.exe" | cat
    printf '2\n1\n' >given
    wine cmd /c 'clsort.exe sort <given >sorted'
    cmp sorted <(seq 2)
    wine clsort.exe selftest

    cmake --build . --target clsort_python >/dev/null
    # NumPy needs more of Microsoft's C runtime than Wine's own has, and Python more of WMI than it has.
    WINEDLLOVERRIDES='ucrtbase=n;wbemprox=d' WINEPATH=$PWD/conda/Library/bin PYTHONPATH=package \
        wine conda/python.exe -B -m pytest -q "$root/tests/python" </dev/null 2>&1 | cat
}

# Zig carries macOS's headers. Nothing can be run, so no library is needed.
macos() {
    [[ -d tools ]] || micromamba create -q -y -p "$PWD/tools" -c conda-forge zig
    share_headers /usr/include/{fmt,zstd.h,utf8proc.h}
    ln -sfn /usr/include/CL prefix/include/OpenCL
    CXX="$PWD/tools/bin/zig c++ -target aarch64-macos.13.0" cmake -S "$root" -B . -DCLSORT_WERROR=ON \
        -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_BUILD_TYPE=None -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
        -D{OpenCL,ZLIB}_INCLUDE_DIR="$PWD/prefix/include" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DIconv_IS_BUILT_IN=ON \
        -D{OpenCL,ZLIB,CLSORT_ZSTD,CLSORT_UTF8PROC}_LIBRARY=/dev/null -DCMAKE_INSTALL_NAME_TOOL=false >/dev/null
    cmake --build . --parallel "$(nproc)" --target clsort_{files_command,bench,selftest,classroom} >/dev/null
}

arm() {
    "$root/dev" install g++-aarch64-linux-gnu qemu-user
    if [[ ! -d system ]]; then
        "$root/.ci/fetch-debian" "$PWD/system" "$release" arm64 pocl-opencl-icd ocl-icd-opencl-dev zlib1g-dev libzstd-dev \
            libutf8proc-dev
        # Links from the root would lead to this system's files.
        find system -type l -lname '/*' -printf '%l\0%p\0' |
            while read -rd '' to && read -rd '' link; do ln -sfn "$PWD/system$to" "$link"; done
    fi
    share_headers /usr/include/fmt "$PWD"/system/usr/include/{zlib,zconf,zstd,utf8proc}.h
    local libraries=$PWD/system/usr/lib/aarch64-linux-gnu
    export QEMU_LD_PREFIX=$PWD/system QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries QEMU_CPU=cortex-a72
    build_with_tests -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
        -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_LIBRARY_PATH="$libraries"

    # PoCL links each kernel by running ld, which qemu leaves to this system.
    mkdir -p tools
    ln -sf "$(command -v aarch64-linux-gnu-ld)" tools/ld
    export PATH=$PWD/tools:$PATH OCL_ICD_VENDORS=$PWD/system/etc/OpenCL/vendors POCL_LLVM_CPU_NAME=$QEMU_CPU \
        LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:/usr/lib/gcc-cross/aarch64-linux-gnu/12
    try_callers "aarch64-linux-gnu-g++ libclsort.so -Wl,-rpath,$PWD,-rpath-link,$libraries" qemu-aarch64
    "$root/tests/any_system.sh" qemu-aarch64 "$PWD/clsort"
    # These start no other program, and build few kernels.
    "$root/tests/tools/gtest.sh" 'Audit.*:Check.*:Csv.*:Dates.*:Generate.*:HostSort.*:HostShortcuts.*:Npy.*:Numbers.*:Plan.*:Reading.*:Text*' \
        qemu-aarch64 clsort_tests
    # The self-test cannot start its child under qemu, so this is that child.
    CLSORT_FIRST_PART=0 qemu-aarch64 clsort selftest --only 'stable pairs' | grep -P '"sorts":[1-9]\d*,"skipped":0,"failures":0,'
}

clang() {
    "$root/dev" install clang-19 libc++-19-dev libc++abi-19-dev
    build_with_tests -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-stdlib=libc++
    try_natively "clang++-19 -stdlib=libc++"
}

newest() {
    [[ -d tools ]] || micromamba create -q -y -p "$PWD/tools" -c conda-forge gxx cmake fmt zlib zstd libutf8proc ocl-icd
    share_headers /usr/include/oclgrind
    export PATH=$PWD/tools/bin:$PATH OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}
    build_with_tests -DCMAKE_CXX_COMPILER=g++ -DCMAKE_PREFIX_PATH="$PWD/tools;$PWD/prefix"
    g++ --version | sed -n 1p
    try_natively g++
}

# Takes a command that compiles and links with the library, and any that runs the result.
try_callers() {
    local source compiler opencl
    opencl=$(sed -n 's/^OpenCL_LIBRARY:.*=//p' CMakeCache.txt)
    read -ra compiler <<<"$1"
    for source in caller.c caller.cpp; do
        "${compiler[0]}" -I "$root/src/include" -I prefix/include -x "$([[ $source == *.c ]] && echo c || echo c++)" \
            "$root/tests/callers/$source" -x none "${compiler[@]:1}" "$opencl" -o caller.exe
        "${@:2}" ./caller.exe
    done
}

try_natively() {
    try_callers "$1 libclsort.so -Wl,-rpath,$PWD"
    "$root/tests/any_system.sh" "$PWD/clsort"
    ctest --output-on-failure --no-tests=error --parallel "$(nproc)" -LE slow | grep -vP 'Start +\d+:| Passed '
    ./clsort selftest -p portable
}

(($# > 0)) || set -- clang newest windows macos arm
for system in "$@"; do
    [[ $system =~ ^(windows|macos|arm|clang|newest)$ ]] || { echo "No system is called $system." >&2 && exit 2; }
    echo "== $system"
    mkdir -p "build/systems/$system"
    (
        cd "build/systems/$system"
        "$system"
    )
done
echo "All passed."
