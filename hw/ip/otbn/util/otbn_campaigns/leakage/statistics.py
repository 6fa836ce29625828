# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Sums of the samples over many runs, and Welch's t from them. No run is kept."""

from array import array
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from otbn_campaigns.leakage.models import MAX_SAMPLE

# For each of an address's samples, in rows: how many runs have it, its sum, and that of its square.
Sums = NDArray[np.unsignedinteger]


def _widened(sums: Sums, length: int) -> Sums:
    missing = length - sums.shape[1]
    return np.pad(sums, ((0, 0), (0, missing))) if missing > 0 else sums


def merge(total: dict[int, Sums], more: Mapping[int, Sums]) -> None:
    """Add sums, by address, to others."""
    for pc, sums in more.items():
        if pc in total:
            total[pc] = _widened(total[pc], sums.shape[1])
            total[pc][:, : sums.shape[1]] += sums
        else:
            total[pc] = sums.copy()


class Accumulator:
    """The sums of one class of at most `runs` runs.

    Most programs execute each address equally often in every run. While that lasts, a run is added
    as one flat array.
    """

    def __init__(self, runs: int) -> None:
        self._type = np.uint32 if runs * MAX_SAMPLE**2 < 1 << 32 else np.uint64
        self._total: dict[int, Sums] = {}
        self._lengths: dict[int, int] = {}
        self._flat: Sums = np.zeros((3, 0), self._type)
        self._runs = 0

    def add(self, samples: Mapping[int, "array[int]"]) -> None:
        lengths = {pc: len(values) for pc, values in samples.items() if values}
        if lengths != self._lengths:
            self._set_aside()
            self._lengths = lengths
            self._flat = np.zeros((3, sum(lengths.values())), self._type)
        run = np.frombuffer(bytearray().join([samples[pc] for pc in self._lengths]), np.uintc)
        self._runs += 1
        self._flat[1] += run
        self._flat[2] += np.square(run, out=run)

    def _set_aside(self) -> None:
        self._flat[0] = self._runs
        parts = np.split(self._flat, np.cumsum(list(self._lengths.values()), dtype=int), axis=1)
        merge(self._total, dict(zip(self._lengths, parts, strict=False)))
        self._lengths, self._flat, self._runs = {}, self._flat[:, :0].copy(), 0

    def sums(self) -> dict[int, Sums]:
        """By address."""
        self._set_aside()
        return self._total


def welch(first: Sums, second: Sums, least: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each sample's t, and whether just one class has it in `least` runs and the other in none.

    The t is NaN unless both have it so often, and infinite for two different constants.
    """
    length = max(first.shape[1], second.shape[1])
    both = np.stack([_widened(first, length), _widened(second, length)], axis=1)
    runs, sums, squares = both.astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / runs
        variances = np.maximum(runs * squares - sums**2, 0) / (runs * (runs - 1))
        t = (means[0] - means[1]) / np.sqrt((variances / runs).sum(axis=0))
    t[means[0] == means[1]] = 0
    fewer, more = runs.min(axis=0), runs.max(axis=0)
    t[fewer < least] = np.nan
    return t, (fewer == 0) & (more >= least)


def confirmed(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """What two independent campaigns agree on: the smaller t, or 0 where their signs differ."""
    shared = min(len(first), len(second))
    t = np.full(len(first), np.nan)
    a, b = first[:shared], second[:shared]
    t[:shared] = np.minimum(np.abs(a), np.abs(b)) * np.sign(np.sign(a) + np.sign(b))
    return t
