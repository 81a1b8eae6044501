#!/usr/bin/env python3
"""Times the top k of each row in clsort and in PyTorch, on the same keys and the same GPU."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import torch  # type: ignore[import-not-found]
from numpy import save

SHAPES = [(64, 151936), (1024, 32000), (4, 2**22)]


def time_torch(logits: torch.Tensor, top: int) -> float:
    """The median milliseconds from the call to completion, as clsort's benchmark takes them."""
    times = []
    for _ in range(101):
        torch.cuda.synchronize()
        start = time.perf_counter()
        torch.topk(logits, top)
        torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def time_clsort(program: str, logits: torch.Tensor, top: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        keys = Path(folder) / "logits.npy"
        save(keys, logits.cpu().numpy().ravel())
        flags = ["-t", "gpu", "-r", "--input", str(keys), "--rows", str(logits.shape[1]), "--each-top", str(top)]
        output = subprocess.run([program, "bench", *flags, "--json"], check=True, stdout=subprocess.PIPE).stdout
    return float(json.loads(output)["cases"][0]["results"][0]["ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of clsort")
    parser.add_argument("--top", type=int, default=50)
    arguments = parser.parse_args()
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for rows, length in SHAPES:
        logits = torch.randn(rows, length, device="cuda")
        ours, theirs = time_clsort(arguments.program, logits, arguments.top), time_torch(logits, arguments.top)
        print(f"{rows} x {length}: clsort {ours:.3f} ms, torch.topk {theirs:.3f} ms, ratio {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
