#!/usr/bin/env bash
# Installs the Python package in each way that docs/python.md offers, and uses each copy from outside the checkout.
# Takes a Python that has pip and what the build and the tests need, and a folder for the copy that is optimised.
set -euo pipefail

python=$(realpath -s "$1")
cloned=$(realpath -m "$2")
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors} PYTHONDONTWRITEBYTECODE=1

git init -q -b main source
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -x -C source
git -C source add .
git -C source -c user.name=clsort -c user.email= commit -qm "The working tree"

# Unoptimised, the first ones compile sooner. They also try Clang with libc++, and share their objects.
offline=(-q --no-index --no-deps --no-build-isolation)
install=("$python" -m pip install "${offline[@]}" --root-user-action ignore)
strict=(-C cmake.build-type=None -C cmake.define.CLSORT_WERROR=ON)
(
    cd source
    export CXX=clang++-19 CXXFLAGS=-stdlib=libc++ SKBUILD_BUILD_DIR=$work/objects
    "${install[@]}" "${strict[@]}" --target ../here .
    "$python" -m pip wheel "${offline[@]}" "${strict[@]}" --wheel-dir .. .
)
"${install[@]}" --target unpacked clsort-*-cp312-abi3-*.whl
rm -rf "$cloned"
"${install[@]}" --target "$cloned" "git+file://$work/source"
ln -s "$cloned" cloned
"$python" -m venv --system-site-packages editable
(cd source && SKBUILD_BUILD_DIR=$work/objects CXX=clang++-19 CXXFLAGS=-stdlib=libc++ \
    ../editable/bin/python -m pip install "${offline[@]}" "${strict[@]}" --editable .)
test "$(editable/bin/python -c 'import clsort; print(clsort.sort([2, 1]))')" = '[1 2]'
rm -rf source objects

# The examples say what they print.
awk '/^```python$/ { on = 1; next } /^```$/ { on = 0 } on' "$root/README.md" "$root/docs/python.md" >examples.py
grep -oP '# Prints: \K.*' examples.py >expected
for copy in here cloned unpacked; do
    echo "python: $copy"
    export PYTHONPATH=$work/$copy
    test -f $copy/clsort/py.typed
    "$python" -c 'import clsort; print(open("/proc/self/maps").read())' | grep -oP '/.*(clsort.*\.so|libOpenCL.*)' |
        sort -u | diff - <(realpath $copy/clsort/_core.abi3.so)
    "$python" examples.py | diff - expected
done
"$python" -m pytest -q -rs --junit-xml report.xml "$root/tests/python"
grep -q ' skipped="0" ' report.xml || { echo "This Python has all that the tests need, so none may be skipped." && exit 1; }
