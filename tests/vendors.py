#!/usr/bin/env python3
"""Compiles the kernels as AMD's and Intel's GPUs get them, with their compilers, and checks what each kernel needs."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BITCODE = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
# Where a large sort spends its time. The rows of sorts/sample/tuning.cpp leave room for two groups of each.
MAIN_PATH = ("carve", "finish")
LEAST_GROUPS = 2


@dataclass
class Target:
    name: str
    vendor: str
    wave: int  # 0 where each kernel has its own.
    local_bytes: int  # Of a compute unit.
    slots: int  # A unit's SIMDs on AMD's GPUs, and its threads on Intel's.


TARGETS = [
    Target("gfx906", "amd", 64, 64 << 10, 4),  # GCN
    Target("gfx90a", "amd", 64, 64 << 10, 4),  # CDNA
    Target("gfx1030", "amd", 32, 128 << 10, 4),  # RDNA
    Target("tgllp", "intel", 0, 64 << 10, 112),  # Integrated
    Target("dg2", "intel", 0, 128 << 10, 128),  # Arc
]


@dataclass
class Kernel:
    name: str
    wave: int
    waves: int  # That a compute unit's registers hold.
    local_bytes: int
    spilled_bytes: int


def run(command, **how):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False, **how)
    if done.returncode != 0:
        raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
    return done.stdout


def number(text, pattern):
    found = re.search(pattern + r"\s*(\d+)", text)
    return int(found[1]) if found else 0


def compile_for_amd(target, source, options):
    command = ["clang-15", "-x", "cl", "-cl-std=CL1.2", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target.name}", "-O3"]
    code = run([*command, f"--rocm-device-lib-path={BITCODE}", "-S", *options, "-", "-o", "-"], input=source)
    return [
        Kernel(
            text.split()[0],
            target.wave,
            number(text, "; Occupancy:") * target.slots,
            number(text, "; LDSByteSize:"),
            number(text, "; ScratchSize:"),
        )
        for text in code.split(".amdhsa_kernel ")[1:]
    ]


def compile_for_intel(target, source, options, ocloc):
    environment = {**os.environ, "LD_LIBRARY_PATH": str(ocloc / "usr/lib/x86_64-linux-gnu")}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.cl").write_text(source)
        command = [
            ocloc / "usr/bin/ocloc",
            "compile",
            "-file",
            "kernels.cl",
            "-device",
            target.name,
            "--format",
            "zebin",
        ]
        run([*command, "-options", " ".join(["-cl-std=CL1.2", *options])], cwd=folder, env=environment)
        # The binary describes its kernels in YAML.
        binary = next(Path(folder).glob("*.bin")).read_bytes().decode("latin-1")
    return [
        Kernel(
            text.split()[0],
            number(text, "simd_size:"),
            target.slots * 128 // number(text, "grf_count:"),
            number(text, "slm_size:"),
            number(text, r"type:\s+scratch\s+usage:\s+\w+\s+size:"),
        )
        for text in re.split(r"\n  - name:", binary)[1:]
        if "simd_size:" in text
    ]


def faults_of(target, kernel, options):
    group, width = (number(" ".join(options), f"-D{name}=") for name in ("GROUP", "WAVE_WIDTH"))
    checks = {
        f"has waves of {kernel.wave}, and ranks by {width}": width > kernel.wave,
        f"takes {kernel.local_bytes} bytes of local memory": kernel.local_bytes > 64 << 10,
    }
    if kernel.name in MAIN_PATH:
        groups = min(kernel.waves // -(-group // kernel.wave), target.local_bytes // max(kernel.local_bytes, 1))
        checks[f"spills {kernel.spilled_bytes} bytes"] = kernel.spilled_bytes > 0
        checks[f"fits {groups} group in a compute unit"] = groups < LEAST_GROUPS
        checks[f"has groups of {group}, which are not whole waves"] = group % kernel.wave != 0
    return [fault for fault, found in checks.items() if found]


def check_build(target, build, arguments):
    file, *options = build.split()
    source = run(["awk", "-f", ROOT / "tests/tools/expand.awk", file], cwd=ROOT / "kernels")
    try:
        if target.vendor == "amd":
            kernels = compile_for_amd(target, source, options)
        else:
            kernels = compile_for_intel(target, source, options, arguments.ocloc.resolve())
    except RuntimeError as error:
        return [f"{target.name}: {build} does not compile: {error}"]
    if arguments.verbose:
        print(target.name, *re.findall(r"(?:KEY_BITS|VALUE_BITS|GROUP|ITEMS)=\d+", build), *kernels, flush=True)
    faults = [(each.name, fault) for each in kernels for fault in faults_of(target, each, options)]
    return [
        f"{target.name}: {name} {fault}, in {build}"
        for name, fault in faults or [("it", "has no kernel")] * (not kernels)
    ]


def check(targets, settings, pattern, arguments):
    work = [
        (target, build, arguments)
        for target in targets
        for build in run([ROOT / "tests/tools/list_builds.sh", arguments.build, target.vendor, settings]).splitlines()
        # Neither of Intel's targets has doubles, which only a conversion from or to them needs.
        if re.search(pattern, build) and not (target.vendor == "intel" and "=double" in build)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return len(work), [fault for faults in pool.map(lambda each: check_build(*each), work) for fault in faults]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("ocloc", type=Path, help="where Debian's intel-opencl-icd is unpacked")
    parser.add_argument("--targets", nargs="+", default=[each.name for each in TARGETS])
    parser.add_argument("--only", default="", help="a pattern for the files and options of the builds")
    parser.add_argument("--tune", default="", help="settings as for clsort")
    parser.add_argument("--verbose", action="store_true", help="print what each kernel needs")
    arguments = parser.parse_args()
    targets = [each for each in TARGETS if each.name in arguments.targets]
    builds, faults = check(targets, arguments.tune, arguments.only, arguments)
    if faults or builds == 0:
        sys.exit("\n".join(faults) or "No build matches.")

    # Shapes that are known not to suit must be found out.
    largest = "Finish.*KEY_BITS=64.*VALUE_BITS=64.*GROUP=256.*GATHERS=1"
    for target, settings, words in [
        (TARGETS[0], "finish_group=256", "fits 1 group"),
        (TARGETS[3], "finish_group=256,wave_width=32", "spills"),
    ]:
        if target in targets and not any(words in each for each in check([target], settings, largest, arguments)[1]):
            sys.exit(f"With {settings}, nothing said that a kernel {words} on {target.name}.")
    print(f"All {builds} builds suit {', '.join(each.name for each in targets)}.")


if __name__ == "__main__":
    main()
