# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The block with every signal open, and sums of how many of a signal's bits change in a cycle."""

import ctypes
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from host import Host
from model import Variable, matches
from numpy.typing import NDArray

MODEL = "OTBN_LEAKAGE_MODEL"
GROUPS = 4

# A wider signal is taken in parts, so that the noise of the rest cannot hide a leak.
_PART_BYTES = 40
MAX_RUNS_IN_A_GROUP = 2**32 // (8 * _PART_BYTES) ** 2

# One signal in one cycle, as in toggles.cc.
POINT = np.dtype(
    [("signal", "u4"), ("cycle", "u4"), ("sums", "u4", GROUPS), ("squares", "u4", GROUPS)]
)
Points = NDArray[np.void]


class Signal(NamedTuple):
    name: str
    address: int
    size: int


def _parts(variable: Variable) -> Iterator[Signal]:
    for element in range(variable.depth):
        name = variable.name + (f"[{element}]" if variable.depth > 1 else "")
        for at in range(0, variable.stride, _PART_BYTES):
            size = min(_PART_BYTES, variable.stride - at)
            bits = f"[{8 * at}+:{8 * size}]" if size < variable.stride else ""
            yield Signal(name + bits, variable.address + variable.stride * element + at, size)


def _is_watched(variable: Variable) -> bool:
    """Parameters and the program never change. `unused*` is for lint, and is not synthesised."""
    name = variable.name.rpartition(".")[2]
    return not (
        name[0].isupper() or name.startswith("unused") or matches(variable.name, "u_imem.*")
    )


def _table(signals: Sequence[Signal]) -> NDArray[np.uint64]:
    return np.array([(signal.address, signal.size) for signal in signals], np.uint64)


class Recorder(Host):
    """`zeroed` has patterns of registers that are held at 0 while it records."""

    def __init__(self, zeroed: Sequence[str] = ()) -> None:
        super().__init__(seed=0, model=MODEL)
        parts = (part for v in filter(_is_watched, self.variables) for part in _parts(v))
        # In this order, the scan's branches and addresses are predictable.
        self.signals = sorted(parts, key=lambda signal: (signal.size, signal.address))
        self._zeroed = _table([part for p in zeroed for v in self.find(p) for part in _parts(v)])
        self._toggles = library = ctypes.CDLL(os.environ[MODEL])
        pointer, number = ctypes.c_void_p, ctypes.c_uint64
        library.toggles_new.restype, library.toggles_new.argtypes = pointer, [pointer, number]
        library.toggles_take.restype, library.toggles_take.argtypes = number, [pointer, pointer]
        library.toggles_free.argtypes = [pointer]
        library.toggles_record.argtypes = [pointer, pointer, ctypes.c_int, number, pointer, number]
        table = _table(self.signals)
        self._recorder = library.toggles_new(table.ctypes.data, len(table))

    def record(self, group: int, max_cycles: int) -> None:
        """Adds the cycles up to the interrupt to a group's sums."""
        zeroed = self._zeroed.ctypes.data, len(self._zeroed)
        self._toggles.toggles_record(self._recorder, self._bench, group, max_cycles, *zeroed)

    def move_to(self, path: Path) -> None:
        """Writes every point that has had a change. The sums start afresh."""
        count = self._toggles.toggles_take(self._recorder, None)
        points = np.memmap(path, POINT, "w+", shape=count)
        self._toggles.toggles_take(self._recorder, points.ctypes.data)

    def close(self) -> None:
        self._toggles.toggles_free(self._recorder)
        super().close()


def merge(paths: Iterable[Path]) -> Points:
    """The sums in the files of several recorders, in the order of cycles."""
    parts = [np.memmap(path, POINT, "r") for path in paths]
    if len(parts) == 1:
        return parts[0]
    keys = [part["cycle"].astype(np.uint64) << np.uint64(32) | part["signal"] for part in parts]
    every_key = np.unique(np.concatenate(keys))
    total = np.zeros(len(every_key), POINT)
    for part, own_keys in zip(parts, keys, strict=True):
        places = np.searchsorted(every_key, own_keys)
        for field in ("signal", "cycle"):
            total[field][places] = part[field]
        for field in ("sums", "squares"):
            total[field][places] += part[field]
    return total
