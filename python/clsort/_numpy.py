"""Hands to NumPy what clsort does not sort, and puts clsort's functions in the place of NumPy's."""

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

NAMES = ["sort", "argsort", "lexsort", "partition", "argpartition", "searchsorted", "unique"]
NAMES += [prefix + name for prefix in ("", "nan") for name in ("median", "quantile", "percentile")]
ORIGINALS = {name: getattr(np, name) for name in NAMES}


class ForNumPyError(TypeError):
    """Raised before anything is written, for host memory that NumPy can sort and clsort cannot."""


def stable_argsort(
    a: Any, axis: Any = -1, kind: Any = None, order: Any = None, *, stable: Any = None, **rest: Any
) -> Any:
    # NumPy 1 has only `kind`, which cannot stand beside `descending`.
    how = {"stable": True} if "descending" in rest else {"kind": "stable"}
    return ORIGINALS["argsort"](np.asanyarray(a), axis, order=order, **how, **rest)


def or_numpy(method: Function) -> Function:
    theirs = stable_argsort if method.__name__ == "argsort" else ORIGINALS[method.__name__]

    @functools.wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        try:
            return method(self, *arguments, **keywords)
        except ForNumPyError:
            pass
        return theirs(*arguments, **keywords)

    return cast(Function, call)


def is_plain(given: Any) -> bool:
    """Other containers may have their own ways to sort, which NumPy would call."""
    if type(given) in (tuple, list):
        return all(map(is_plain, given))
    return type(given) in (np.ndarray, bool, int, float, str, type(None)) or isinstance(given, np.generic)


class StandIn:
    """Equals the function that it replaces, since other libraries keep tables of NumPy's functions."""

    def __init__(self, ours: Callable[..., Any], theirs: Callable[..., Any]) -> None:
        functools.update_wrapper(self, theirs)
        self.ours, self.theirs = ours, theirs

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if is_plain((*arguments, *keywords.values())):
            try:
                return self.ours(*arguments, **keywords)
            except (TypeError, ValueError):
                pass  # NumPy may take it, and else refuses in the words that its callers know.
        return self.theirs(*arguments, **keywords)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self.theirs

    def __hash__(self) -> int:
        return hash(self.theirs)

    def __reduce__(self) -> str:
        return self.theirs.__name__


def patch(sorter: Any) -> ExitStack:
    undo = ExitStack()
    for name in NAMES:
        if not isinstance(theirs := getattr(np, name), StandIn):
            undo.callback(setattr, np, name, theirs)
            setattr(np, name, StandIn(getattr(sorter, name), theirs))
    return undo
