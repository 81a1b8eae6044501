"""The calls of the grid in grid.py. Where NumPy has no such function, its side is the quickest that we know."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from grid_keys import Random

import clsort


def equal(_given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    pairs = zip(ours, theirs, strict=True) if isinstance(theirs, tuple) else [(ours, theirs)]
    return all(np.array_equal(own, other, equal_nan=True) for own, other in pairs)


def close(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    """NumPy rounds a quantile twice, and adds floats in another order."""
    if theirs.dtype.kind != "f":
        return equal(given, ours, theirs)
    floats = [each for each in (given[0], theirs) if each.dtype.kind == "f"]
    slack = max(float(np.finfo(each.dtype).eps) ** 0.5 * float(np.nan_to_num(abs(each)).max()) for each in floats)
    return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, 0, slack, equal_nan=True))


def close_sums(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    """NumPy's running sum of narrow floats drifts far."""
    return close(
        given, ours, np.cumsum(*given, dtype=np.float64).astype(theirs.dtype) if theirs.dtype.kind == "f" else theirs
    )


def same_keys(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    """NumPy's default argsort is its quickest, and is not stable."""
    keys, axis = given
    return equal(given, np.take_along_axis(keys, ours, axis), np.take_along_axis(keys, theirs, axis))


def same_parts(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    _, kth, axis = given
    parts = [tuple(np.sort(part, axis) for part in np.split(each, [kth, kth + 1], axis)) for each in (ours, theirs)]
    return equal(given, *parts)


def same_indexed_parts(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    keys, _, axis = given
    return same_parts(given, np.take_along_axis(keys, ours, axis), np.take_along_axis(keys, theirs, axis))


@dataclass(frozen=True)
class Job:
    ours: Callable[..., Any]
    theirs: Callable[..., Any]
    arguments: Callable[[Any, int, Random], tuple[Any, ...]]  # From the keys and the axis, off the clock.
    agree: Callable[[tuple[Any, ...], Any, Any], bool] = equal
    has_axis: bool = True
    dtypes: str = "biufM"  # The kinds that it takes.


def shared(name: str, *more: Any, **rest: Any) -> Job:
    return Job(getattr(clsort, name), getattr(np, name), *more, **rest)


def either(call: Callable[..., Any], *more: Any, **rest: Any) -> Job:
    """The call gets the module first."""
    return Job(lambda *given: call(clsort, *given), lambda *given: call(np, *given), *more, **rest)


def along(*middle: Any) -> Callable[[Any, int, Random], tuple[Any, ...]]:
    return lambda keys, axis, _: (keys, *middle, axis)


def alone(keys: Any, _axis: int, _random: Random) -> tuple[Any, ...]:
    return (keys,)


def at_share(share: float) -> Callable[[Any, int, Random], tuple[Any, ...]]:
    return lambda keys, axis, _: (keys, int(share * keys.shape[axis]), axis)


def with_labels(keys: Any, axis: int, random: Random) -> tuple[Any, ...]:
    """The array that decides first has many ties, or the other would hardly count."""
    return (keys, random.integers(0, max(keys.shape[axis] // 30, 2), keys.shape)), axis


def in_records(size: int) -> Callable[[Any, int, Random], tuple[Any, ...]]:
    """Floats fill the rest of each, and break ties. The records lie as the keys do, but for their strides."""

    def arguments(keys: Any, axis: int, random: Random) -> tuple[Any, ...]:
        others = [f"other{i}" for i in range((size - keys.itemsize) // 4)]
        records = np.empty_like(keys, [("key", keys.dtype), *((name, "f4") for name in others)])
        for name in others:
            records[name] = random.random(keys.shape, np.float32)
        records["key"] = keys
        return records, axis, None, "key"

    return arguments


def same_records(given: tuple[Any, ...], ours: Any, theirs: Any) -> bool:
    return equal(given, *(tuple(each[name] for name in each.dtype.names) for each in (ours, theirs)))


def in_order(keys: Any) -> Any:
    """In the same layout."""
    keys.sort()
    return keys


def one_query(keys: Any, _axis: int, random: Random) -> tuple[Any, ...]:
    return in_order(keys), keys[random.integers(keys.size)]


def with_cells(keys: Any, _axis: int, random: Random) -> tuple[Any, ...]:
    return keys, np.sort(random.integers(0, keys.size // 4 + 1, keys.size))


def run_starts(keys: Any) -> Any:
    return np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))


def numpy_top(keys: Any, k: int, axis: int) -> Any:
    order = np.argpartition(keys, k - 1, axis).take(range(k), axis)
    order = np.take_along_axis(order, np.take_along_axis(keys, order, axis).argsort(axis), axis)
    return np.take_along_axis(keys, order, axis)


def numpy_pairs(keys: Any, values: Any) -> Any:
    order = keys.argsort(stable=True)
    return keys[order], values[order]


JOBS = {
    "sort": shared("sort", along()),
    "argsort": shared("argsort", along(), same_keys),
    "stable-argsort": shared("argsort", lambda keys, axis, _: (keys, axis, "stable")),
    "records": shared("sort", in_records(16), same_records),
    "wide-records": shared("sort", in_records(64), same_records),
    "lexsort": shared("lexsort", with_labels),
    "partition": shared("partition", at_share(0.5), same_parts),
    "argpartition": shared("argpartition", at_share(0.01), same_indexed_parts),
    "median": shared("median", along(), close, dtypes="biuf"),
    "nanmedian": shared("nanmedian", along(), close, dtypes="f"),
    "quantile": shared("quantile", along(0.95), close, dtypes="iuf"),
    "101-percentiles": shared("percentile", lambda keys, *_: (keys, np.arange(101.0)), close, False, "iuf"),
    "unique": shared("unique", alone, has_axis=False),
    "unique-counts": either(lambda module, keys: module.unique(keys, return_counts=True), alone, has_axis=False),
    "unique-inverse": either(lambda module, keys: module.unique(keys, return_inverse=True), alone, has_axis=False),
    "search-all": shared("searchsorted", lambda keys, *_: (np.sort(keys), keys), has_axis=False),
    "search-10-bins": shared("searchsorted", lambda keys, *_: (np.sort(keys[:10]), keys), has_axis=False),
    "search-one": shared("searchsorted", one_query, has_axis=False),
    "top-k": Job(
        lambda keys, k, axis: clsort.top_k(keys, k, axis, descending=False)[0],
        numpy_top,
        lambda keys, axis, _: (keys, min(keys.shape[axis] // 2, 10), axis),
    ),
    "pairs": Job(
        clsort.sort_pairs, numpy_pairs, lambda keys, _, random: (keys, random.random(keys.size)), has_axis=False
    ),
    "gather": Job(
        clsort.gather, np.ndarray.take, lambda keys, _, random: (keys, random.permutation(keys.size)), has_axis=False
    ),
    "groups": Job(
        lambda keys: clsort.groups(keys)[0],
        lambda keys: keys[run_starts(keys)],
        lambda keys, *_: (in_order(keys),),
        has_axis=False,
        dtypes="biuM",
    ),
    "dense-starts": Job(
        lambda keys, size: clsort.dense_starts(keys, size)[1:],
        lambda keys, size: np.bincount(keys, minlength=size).cumsum(),
        lambda keys, *_: (np.sort(keys.astype(np.int64) % (keys.size // 4 + 1)), keys.size // 4 + 1),
        has_axis=False,
        dtypes="iu",
    ),
    "reduce-by-key": Job(
        lambda numbers, cells: clsort.reduce_by_key(cells, numbers)[1],
        lambda numbers, cells: np.add.reduceat(numbers, run_starts(cells)),
        with_cells,
        close,
        has_axis=False,
        dtypes="iuf",
    ),
    "scan": Job(lambda numbers: clsort.scan(numbers, inclusive=True)[0], np.cumsum, alone, close_sums, False, "iuf"),
}
