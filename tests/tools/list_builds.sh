#!/usr/bin/env bash
# Prints each kernel file that the library and the Python package would build, as a path from kernels/, and its options.
# Takes the build folder, and the arguments of list_builds.cpp.
set -euo pipefail

"$1/clsort_list_builds" "${@:2}"
# Debian's Python, which has Debian's NumPy.
PYTHONPATH=$1/package /usr/bin/python3 -B "$(dirname "$0")/../python/kernel_builds.py"
