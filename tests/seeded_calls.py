"""Calls of the Python package, with many containers, dtypes and arguments. A seed fixes each."""

import array
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache

import ml_dtypes
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyopencl as cl
import pyopencl.array

import clsort

SEEDS = range(6000)
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", ml_dtypes.bfloat16, "M8[s]", "m8[ms]"]
DEVICE_DTYPES = ["i4", "f8"]
METHODS = ["linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"]
METHODS += ["closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased"]


@cache
def queue():
    return cl.CommandQueue(cl.Context(cl.get_platforms()[-1].get_devices()[:1]))


def columns(keys):
    return {f"c{index}": np.array(column) for index, column in enumerate(keys.T)}


def with_floats(keys):
    return {**columns(keys[:, 1:]), "floats": np.linspace(0, 1e20, len(keys))}


ANY_SHAPE = {
    "array": lambda a: a,
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "swapped": lambda a: a if a.dtype.kind == "V" else a.astype(a.dtype.newbyteorder()),
    "list": np.ndarray.tolist,
    "list of NumPy's": list,
    "masked": lambda a: np.ma.array(a, mask=False),
    "device": lambda a: cl.array.to_device(queue(), a),
}
ONE_ROW = {
    "Series": pd.Series,
    "Index": pd.Index,
    "nullable": lambda a: pd.Series(a).convert_dtypes().shift(-1),
    "categorical": pd.Categorical,
    "Polars": pl.Series,
    "Polars, shifted": lambda a: pl.Series(a).shift(-1),
    "Arrow": pa.array,
    "buffer": lambda a: array.array(a.dtype.char, a.tobytes()),
}
TABLES = {
    "frame": pd.DataFrame,
    "frame with floats": lambda a: pd.DataFrame(with_floats(a)),
    "list of Series": lambda a: list(map(pd.Series, a)),
    "list with floats": lambda a: np.stack(list(with_floats(a).values()), 1, dtype=object).tolist(),
    "Polars frame": lambda a: pl.DataFrame(columns(a)),
    "Arrow table": lambda a: pa.table(with_floats(a)),
}
CONTAINERS = ANY_SHAPE | ONE_ROW | TABLES
ROW_FUNCTIONS = ["searchsorted", "searchsorted", "scan", "groups", "reduce_by_key", "dense_starts"]
FUNCTIONS = ["sort", "argsort", "lexsort", "partition", "unique", "top_k", "at_ranks", "sort_pairs", "gather"]
FUNCTIONS += ["median", "nanmedian", "quantile", "nanquantile", "percentile", "nanpercentile"]


class Call:
    def __init__(self, seed):
        self.seed, self.dice, self.numbers = seed, random.Random(seed), np.random.default_rng(seed)
        choose = self.dice.choice
        self.container = choose([*ANY_SHAPE, *CONTAINERS])
        self.name = choose(FUNCTIONS if self.container in TABLES else FUNCTIONS + ROW_FUNCTIONS)
        flat = self.name in ROW_FUNCTIONS or self.container in ONE_ROW
        dimensions = 1 if flat else 2 if self.container in TABLES else choose([1, 2, 3])
        sizes = [0, 1, 2, 3, 5, 11, 11, 40, 300] if dimensions == 1 else [0, 1, 2, 2, 3, 3, 5, 5, 11, 11]
        self.keys = self.draw([choose(sizes) for _ in range(dimensions)])
        if self.name in ROW_FUNCTIONS and self.name != "scan":
            self.keys = self.keys[np.argsort(self.keys.astype("f8") if self.keys.dtype.kind == "V" else self.keys)]
        self.options = self.draw_options()

    def draw(self, shape):
        dtype = np.dtype(self.dice.choice(DEVICE_DTYPES if self.container == "device" else DTYPES))
        keys = self.numbers.integers(-9 * (dtype.kind != "u"), 30, shape)
        if self.dice.random() < 0.3 and dtype.kind in "iu":
            return self.numbers.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
        if dtype.kind in "fV":
            keys = keys * self.dice.choice([1.0, 0.1])
            keys[self.numbers.random(shape) < self.dice.choice([0, 0, 0.2])] = self.dice.choice([np.nan, np.inf])
        return keys.astype(dtype)

    def draw_options(self):
        choose, size = self.dice.choice, self.keys.size
        along, falling = {"axis": choose([-1, 0])}, {"descending": choose([False, True])}
        if "median" in self.name or "tile" in self.name:
            options = {"axis": choose([None, 0, -1]), "keepdims": choose([False, True])}
            scale = 100 if "percent" in self.name else 1
            shares = [0.5, 0.25, 1, 0.3, 0.9, 1 / 3, Fraction(2, 7), Decimal("0.35"), np.float32(0.7), np.float64(0.75)]
            q = choose([choose(shares) * scale, [0, scale], np.linspace(0, scale, choose([3, 5, 11]))])
            return options if "median" in self.name else {**options, "q": q, "method": choose(METHODS)}
        return {
            "sort": {**along, **falling, "stable": True},
            "argsort": {"axis": choose([None, -1, 0]), **falling},
            "lexsort": falling,
            "partition": {**along, "kth": choose([0, -1, [0, 1]])},
            "unique": {f"return_{each}": choose([False, True]) for each in ("index", "inverse", "counts")},
            "top_k": {**along, **falling, "k": choose([0, 1, 3])},
            "at_ranks": {**along, **falling, "ranks": choose([[0], [1, 0]])},
            "sort_pairs": {**along, **falling, "values": None},
            "gather": {"indices": choose([[0], [[1, 0]], []])},
            "searchsorted": {
                "v": choose([self.draw([5]), self.keys[:3], 3, 2.5, -1, [1, np.nan], 2**63, Fraction(7, 2)]),
                "side": choose(["left", "right"]),
                "sorter": choose([None, np.arange(size)]),
            },
            "scan": {"inclusive": choose([False, True]), "dtype": choose([None, None, "f8", "i4"])},
            "groups": {"live_count": choose([None, size // 2])},
            "reduce_by_key": {"reduction": "count"},
            "dense_starts": {"size": 20},
        }[self.name]

    def given(self):
        """None if the container does not hold this dtype."""
        try:
            return CONTAINERS[self.container](self.keys)
        except Exception:
            return None

    def run(self, **changes):
        given = self.given()
        results = getattr(clsort, self.name)(self.keys if given is None else given, **(self.options | changes))
        results = results if isinstance(results, tuple) else (results,)
        return tuple(each.get() if isinstance(each, cl.array.Array) else each for each in results)

    def __str__(self):
        return f"{self.seed}: {self.name} of {self.container}, {self.keys.dtype} {self.keys.shape}, {self.options}"
