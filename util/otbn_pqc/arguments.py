# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The one place where the public calls' arguments are checked, against their annotations."""

import functools
import inspect
import operator
import os
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Set
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

from otbn_pqc.errors import InputError

_Checked = TypeVar("_Checked", bound=Callable[..., Any])

_DESCRIPTIONS: dict[object, str] = {
    bytes: "bytes",
    Iterable[bytes]: "an iterable of bytes",
    str: "a string",
    int: "an integer",
    tuple[int, int]: "two integers",
    bool: "True or False",
    types.NoneType: "None",
}


@functools.cache
def _alternatives(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return typing.get_args(annotation) if is_union else (annotation,)


def _convert(value: Any, kind: Any) -> Any:
    """Return `value` as a `kind`, or raise TypeError or ValueError."""
    origin = typing.get_origin(kind)
    if kind is bytes and type(value) is not bytes:
        # A copy, so that its length is in bytes and nobody can change it after it is checked.
        with memoryview(value) as view:
            if view.ndim and view.format != "O":
                return view.tobytes()
    elif kind is int:
        if not isinstance(value, bool):
            return operator.index(value)
    elif kind is bool:
        if value in (True, False, None):
            return bool(value)
    elif kind is Path:
        return Path(os.fspath(value))
    elif origin is Iterable:
        # A set has no order. Whoever reads the pieces checks each.
        if isinstance(value, Iterable) and not isinstance(value, str | Set | Mapping):
            return value
    elif origin is tuple:
        if isinstance(value, tuple | list):
            pairs = zip(value, typing.get_args(kind), strict=True)
            return tuple(_convert(*pair) for pair in pairs)
    elif origin is Callable:
        if callable(value):
            return value
    elif origin is Literal:
        if isinstance(value, str) and value in typing.get_args(kind):
            return value
    elif isinstance(value, kind):
        return value
    raise TypeError


def _describe(kind: Any) -> str:
    if typing.get_origin(kind) is Literal:
        return f"one of {', '.join(typing.get_args(kind))}"
    if kind in _DESCRIPTIONS:
        return _DESCRIPTIONS[kind]
    words = re.sub("([A-Z])", r" \1", kind.__name__).lower()
    return f"a pair of{words}" if words.endswith("s") else f"a{words}"


def conform(what: str, value: object, annotation: Any) -> Any:
    """Return `value` as the annotation asks, or raise InputError. It never shows the value."""
    kinds = _alternatives(annotation)
    if type(value) in kinds:
        return value
    for kind in kinds:
        try:
            return _convert(value, kind)
        except (TypeError, ValueError):
            continue
    wanted = " or ".join(map(_describe, kinds))
    if isinstance(value, str) and bytes in kinds:
        raise InputError(f"{what} needs {wanted}, not text: encode it first")
    given = "None" if value is None else f"this {type(value).__name__}"
    raise InputError(f"{what} needs {wanted}, not {given}")


def _checked_function(function: Callable[..., Any]) -> Callable[..., Any]:
    names = list(inspect.signature(function).parameters)
    annotations = function.__annotations__

    def check(name: str, value: object) -> object:
        return conform(f"`{name}`", value, annotations[name]) if name in annotations else value

    @functools.wraps(function)
    def call(*positional: object, **named: object) -> Any:
        surplus = positional[len(names) :]  # for Python to complain about
        return function(
            *map(check, names, positional),
            *surplus,
            **{name: check(name, value) for name, value in named.items()},
        )

    return call


def checked(public: _Checked) -> _Checked:
    """Check the arguments of a function, or of a class's constructor and public methods."""
    if not isinstance(public, type):
        return cast(_Checked, _checked_function(public))
    for name, member in list(vars(public).items()):
        if name == "__init__" or not name.startswith("_"):
            if isinstance(member, classmethod):
                setattr(public, name, classmethod(_checked_function(member.__func__)))
            elif inspect.isfunction(member):
                setattr(public, name, _checked_function(member))
    return cast(_Checked, public)
