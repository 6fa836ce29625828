# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The definitions of the instructions, by mnemonic."""

from collections.abc import Callable
from typing import TypeVar

from otbnsim.emitter import Emitter, Operands

_Function = TypeVar("_Function", bound=Callable[..., object])

DEFINITIONS: dict[str, Callable[[Emitter, Operands], object]] = {}


def define(mnemonic: str, *variant: object) -> Callable[[_Function], _Function]:
    """Make `function(emitter, operands, *variant)` the definition of an instruction."""

    def register(function: _Function) -> _Function:
        DEFINITIONS[mnemonic] = lambda emitter, operands: function(emitter, operands, *variant)
        return function

    return register
