"""The builds of the package's own kernels that are checked: each type in each role, and each branch of an option.

As a script, it prints them as tests/tools/list_builds.cpp prints the library's. With --try it runs their trials.
"""

import re
import sys
from pathlib import Path

import numpy as np

from clsort._builds import UNSIGNED_TYPES, Conversion, Interpolation, Marking, Searching, Words
from clsort._trials import TRIALS

FOLDER = Path(__file__).resolve().parents[2] / "python/clsort/kernels"
INTEGERS = [np.dtype(each) for each in ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")]
FLOATS = [np.dtype(each) for each in ("f2", "f4", "f8")]
CONVERTIBLE = [*INTEGERS, *FLOATS[1:]]

BUILDS = [
    *map(Words, UNSIGNED_TYPES),
    *map(Marking, FLOATS),
    *map(Conversion, CONVERTIBLE, CONVERTIBLE[2:] + CONVERTIBLE[:2]),
    *map(Interpolation, (4, 128)),
    Searching(),
]
KERNELS = [(build, name) for build in BUILDS for name in TRIALS[type(build)]]


def left_out():
    """The kernels that the folder has and these builds do not try, or the reverse."""
    declared = {
        (file.name, name)
        for file in FOLDER.glob("*.cl")
        for name in re.findall(r"^(?:__)?kernel\b.*?\bvoid\s+(\w+)", file.read_text(), re.MULTILINE | re.DOTALL)
    }
    return sorted(declared ^ {(build.file, name) for build, name in KERNELS})


def try_all():
    """Returns how many kernels have passed. A device without doubles cannot convert them."""
    import pyopencl as cl

    from clsort._kernels import trusted_kernel

    device = [each for platform in cl.get_platforms() for each in platform.get_devices()][-1]
    context = cl.Context([device])
    possible = [each for each in KERNELS if device.double_fp_config or "=double" not in each[0].options()]
    return len([trusted_kernel(context, device, build, name) for build, name in possible])


if __name__ == "__main__":
    if left_out():
        sys.exit(f"These kernels lack a trial or a build, or are gone: {left_out()}")
    if sys.argv[1:] == ["--try"]:
        print(f"{try_all()} kernels passed their trials.")
    else:
        print(*(f"../python/clsort/kernels/{build.file} {build.options()}" for build in BUILDS), sep="\n")
