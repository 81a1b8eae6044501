"""Hands to NumPy what clsort does not sort, and puts clsort's functions in the place of NumPy's."""

import functools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, cast

import numpy as np

from ._core import is_plain, starts_with_other_dtype
from ._shortcuts import Function, Shortcut

NAMES = ["sort", "argsort", "lexsort", "partition", "argpartition", "searchsorted", "unique"]
NAMES += [prefix + name for prefix in ("", "nan") for name in ("median", "quantile", "percentile")]
ORIGINALS = {name: getattr(np, name) for name in NAMES}
KEY_NAMES = {"a", "ar", "keys", "v"}
FROM_PANDAS = (
    "In pandas, to_numpy('datetime64[ns]') converts times with a zone, to_timestamp() periods, "
    "and to_numpy(float, na_value=numpy.nan) missing values"
)


class ForNumPyError(TypeError):
    """Raised before anything is written, for host memory that NumPy can sort and clsort cannot."""


def stable_argsort(
    a: Any, axis: Any = -1, kind: Any = None, order: Any = None, *, stable: Any = None, **rest: Any
) -> Any:
    # NumPy 1 has only `kind`, which cannot stand beside `descending`.
    how = {"stable": True} if "descending" in rest else {"kind": "stable"}
    return ORIGINALS["argsort"](np.asanyarray(a), axis, order=order, **how, **rest)


def has_missing_object(given: Any) -> bool:
    array = np.asarray(given)
    try:
        return array.dtype.kind == "O" and bool((array != array).any())
    except TypeError:
        return True  # pandas' NA is neither equal nor unequal.


def or_numpy(method: Function) -> Function:
    name = method.__name__
    theirs = stable_argsort if name == "argsort" else ORIGINALS[name]

    def check_objects(arguments: Sequence[Any], keywords: dict[str, Any]) -> None:
        """Every comparison with a NaN is false, so NumPy would leave the other objects out of order."""
        keys = [*arguments[: 1 + (name == "searchsorted")], *(keywords[each] for each in keywords.keys() & KEY_NAMES)]
        if name == "lexsort" and isinstance(keys[0], list | tuple):
            keys = list(keys[0])
        if any(map(has_missing_object, keys)) and not name.startswith("nan"):
            raise TypeError(f"objects have no order beside a NaN, NaT or NA. {FROM_PANDAS}") from None

    @functools.wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        # An exception takes longer than a short sort.
        if not starts_with_other_dtype(arguments):
            try:
                return method(self, *arguments, **keywords)
            except ForNumPyError as refusal:
                check_objects(arguments, keywords)
                try:
                    return theirs(*arguments, **keywords)
                except TypeError as error:
                    if not keywords:
                        raise
                    raise TypeError(f"{refusal}. NumPy refuses the call too: {error}") from None
        if type(arguments[0]) is np.ndarray and arguments[0].dtype.hasobject:
            check_objects(arguments, keywords)
        return theirs(*arguments, **keywords)

    return cast(Function, call)


def in_numpys_layout(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """NumPy's sorted keys lie as the given ones do, and its indices in C order. Its callers may count on that."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if result is None or result.ndim < 2 or "out" in keywords:
            return result
        given = arguments[0] if arguments else keywords.get("a")
        if name not in ("sort", "partition") or type(given) is not np.ndarray or given.flags.c_contiguous:
            return np.ascontiguousarray(result)
        if (laid_out := np.empty_like(given)).strides == result.strides:
            return result
        laid_out[...] = result
        return laid_out

    return call if name.endswith(("sort", "partition")) else function


def ours_or_theirs(ours: Callable[..., Any], theirs: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    if is_plain(arguments) and (not keywords or is_plain([*keywords.values()])):
        try:
            return ours(*arguments, **keywords)
        except (TypeError, ValueError):
            pass  # NumPy may take it, and else refuses in the words that its callers know.
    return theirs(*arguments, **keywords)


class StandIn(Shortcut):
    """Equals the function that it replaces, since other libraries keep tables of NumPy's functions."""

    def __init__(self, ours: Callable[..., Any], theirs: Callable[..., Any]) -> None:
        general = functools.partial(ours_or_theirs, in_numpys_layout(ours.__name__, ours), theirs)
        super().__init__(ours, general, theirs)
        self.theirs = theirs

    @staticmethod
    def direct_function(name: str) -> Any:
        return in_numpys_layout(name, Shortcut.direct_function(name))

    def __eq__(self, other: object) -> bool:
        return other is self or other == self.theirs

    def __hash__(self) -> int:
        return hash(self.theirs)


def patch(sorter: Any) -> ExitStack:
    undo = ExitStack()
    for name in NAMES:
        if not isinstance(theirs := getattr(np, name), StandIn):
            undo.callback(setattr, np, name, theirs)
            setattr(np, name, StandIn(getattr(sorter, name), theirs))
    return undo
