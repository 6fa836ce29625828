# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What can go wrong: in the simulated program, or in what the simulator is asked to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from otbn_tools.errors import ToolError
from otbn_tools.registers import ErrBits


class SimulatorError(ToolError):
    """Bad input or a request that cannot be met. The message is for the user."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file name, a line or a key before the message of an error."""
    try:
        yield
    except SimulatorError as error:
        raise SimulatorError(f"{place}: {error}") from None


@contextmanager
def as_simulator_error() -> Iterator[None]:
    """For what the simulator leaves to the tools."""
    try:
        yield
    except ToolError as error:
        raise SimulatorError(str(error)) from None


def error_names(bits: ErrBits) -> str:
    return " and ".join(str(bit.name) for bit in ErrBits if bit in bits)


class Fault(NamedTuple):
    """The instruction at `pc` raised error bits and changed nothing."""

    pc: int
    bits: ErrBits
    cause: str
    address: int | None = None  # the DMEM address at fault, if there is one
