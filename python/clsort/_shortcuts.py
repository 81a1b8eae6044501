"""The module's functions, whose plain calls the compiled module takes at once."""

import functools
import inspect
from collections.abc import Callable
from itertools import takewhile
from typing import Any, TypeVar, cast

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])

# The arguments that each direct function takes, by their public names.
DIRECT = {
    "sort": "a axis kind stable descending out",
    "argsort": "a axis kind stable descending",
    "lexsort": "keys axis descending",
    "partition": "a kth axis descending",
    "argpartition": "a kth axis descending",
    "sort_pairs": "keys values axis descending",
    "top_k": "a k axis descending",
    "unique": "ar return_index return_inverse return_counts",
    "groups": "keys",
    "gather": "a indices",
    "searchsorted": "a v side sorter descending",
    "dense_starts": "keys size",
}


class Shortcut(_core.Shortcut):
    """Looks like `face`, and calls `general` unless the direct function of the method's name takes the call."""

    __name__: str

    def __init__(self, method: Any, general: Callable[..., Any], face: Callable[..., Any]) -> None:
        parameters = inspect.signature(method).parameters
        is_direct = method.__self__._host.is_direct
        names = DIRECT.get(method.__name__, "").split() if is_direct else []
        positional = [name for name, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]
        super().__init__(
            self.direct_function(method.__name__) if names else general,
            general,
            [names.index(name) for name in takewhile(names.__contains__, positional)],
            {name: place for place, name in enumerate(names)},
            [parameters[name].default for name in names if parameters[name].default is not inspect.Parameter.empty],
        )
        functools.update_wrapper(self, face)

    @staticmethod
    def direct_function(name: str) -> Any:
        return getattr(_core, name)

    def __get__(self, *_: object) -> "Shortcut":
        """With this, `help` and `inspect` take it for a function."""
        return self

    def __reduce__(self) -> str:
        return self.__name__


def shortcut(method: Function) -> Function:
    made = Shortcut(method, method, method)
    made.__module__ = __package__
    return cast(Function, made)
