# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Simulates a circuit a cycle at a time, in 64 lanes: copies of it that each have their own inputs.

All clocks are one, gates have no delay, and a reset acts at the clock's edge. Flops and memories
start with random bits.
"""

import ctypes
import functools
import itertools
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from synthesis import FlowError

from gates.circuit import HIGH, LOW, UNKNOWN, Box, Circuit, Gate
from gates.liberty import INPUT_TABLES, Cells

LANES = 64
ALL_LANES = (1 << LANES) - 1

Words = NDArray[np.uint64]
Nets = NDArray[np.uint32]

_BLOCK, _PLANES = 16, 48  # as in simulator.cc
_RAM_PINS = ("req_i", "write_i", "addr_i", "wdata_i", "wmask_i", "rdata_o")
# What a flop with a reset takes, from its data, clear and preset.
_NEXT_STATE = (INPUT_TABLES[0] | ~INPUT_TABLES[2]) & INPUT_TABLES[1]


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(os.environ["OTBN_GATE_SIMULATOR"])


def _bound(name: str, *arguments: NDArray[Any] | int) -> "functools.partial[int]":
    """A function of simulator.cc with its first arguments. It keeps the arrays alive."""
    converted = (
        ctypes.c_uint64(each) if isinstance(each, int) else each.ctypes.data_as(ctypes.c_void_p)
        for each in arguments
    )
    return functools.partial(getattr(_library(), name), *converted)


def by_lane(words: Words) -> NDArray[np.uint8]:
    """The bits of words, along a new last axis."""
    return np.unpackbits(words[..., None].view(np.uint8), axis=-1, bitorder="little")


def _levels(gates: list[Gate]) -> list[list[Gate]]:
    """A gate's inputs come from earlier levels."""
    driven = {gate.output for gate in gates}
    readers, waiting = defaultdict(list), {}
    for gate in gates:
        pending = driven.intersection(gate.inputs)
        waiting[gate.output] = len(pending)
        for net in pending:
            readers[net].append(gate)
    levels = [[gate for gate in gates if not waiting[gate.output]]]
    while levels[-1]:
        levels.append([])
        for reader in (reader for gate in levels[-2] for reader in readers[gate.output]):
            waiting[reader.output] -= 1
            if not waiting[reader.output]:
                levels[-1].append(reader)
    if any(waiting.values()):
        raise FlowError("the netlist has a combinational loop")
    return levels


class Simulator:
    """`values` has a word for each net, at the place that `locate` gives."""

    def __init__(self, circuit: Circuit, cells: Cells, seed: int = 0) -> None:
        self.circuit = circuit
        self.rng = np.random.default_rng(seed)
        tables = {kind: cells[kind].table() for kind in {gate.kind for gate in circuit.gates}}
        flops = sorted(circuit.flops, key=lambda flop: flop.has_reset)
        steps: list[tuple[int, tuple[int, ...]]] = []
        order = [LOW, HIGH, UNKNOWN, *(flop.q for flop in flops)]
        for ports in (circuit.inputs, *(box.outputs for box in circuit.boxes)):
            order += itertools.chain(*ports.values())
        first_gate = len(order)
        for level in _levels(circuit.gates):
            for gate in sorted(level, key=lambda gate: (tables[gate.kind], gate.output)):
                steps.append((tables[gate.kind], gate.inputs))
                order.append(gate.output)
        steps += [
            (_NEXT_STATE, (flop.d, flop.clear, flop.preset))
            if flop.has_reset
            else (INPUT_TABLES[0], (flop.d,))
            for flop in flops
        ]
        self._places = np.full(circuit.nets, UNKNOWN, np.uint32)
        self._places[order] = np.arange(len(order))
        self.values = self.random(len(order) + len(flops))
        self.values[[LOW, HIGH]] = 0, ALL_LANES
        self._state, self._next = (
            self.values[UNKNOWN + 1 :][: len(flops)],
            self.values[len(order) :],
        )

        kinds = itertools.groupby((table, len(inputs)) for table, inputs in steps)
        batches = np.array([(*kind, len(list(gates))) for kind, gates in kinds], np.uint32)
        pins = self.locate([net for _, inputs in steps for net in inputs])
        self._settle = _bound("settle", self.values, first_gate, batches, len(batches), pins)
        self._rams = [self._ram(box) for box in circuit.boxes]

    def _ram(self, box: Box) -> "functools.partial[int]":
        ports = box.inputs | box.outputs
        address_bits, width = len(ports["addr_i"]), len(ports["rdata_o"])
        pins = self.locate([net for name in _RAM_PINS for net in ports[name]])
        cells = self.random(width << address_bits)
        return _bound("access_ram", self.values, pins, address_bits, width, cells)

    def random(self, size: int) -> Words:
        return self.rng.bit_generator.random_raw(size)

    def locate(self, nets: Sequence[int]) -> Nets:
        return self._places[list(nets)]

    def settle(self) -> None:
        if (table := self._settle()) >= 0:
            raise FlowError(f"simulator.cc has no gate with the truth table {table:#06x}")

    def clock(self) -> None:
        for access in self._rams:
            access()
        self._state[:] = self._next


class Changes:
    """Counts, in each lane, how often the nets of each group change from a cycle to the next."""

    def __init__(self, simulator: Simulator, groups: Sequence[Sequence[int]]) -> None:
        padded = [[*group, *[LOW] * (-len(group) % _BLOCK)] for group in groups]
        watched = np.concatenate([np.sort(simulator.locate(group)) for group in padded])
        blocks = [len(group) // _BLOCK for group in padded]
        counters = np.repeat(np.arange(len(groups), dtype=np.uint32), blocks)
        self._planes = np.zeros((len(groups), _PLANES), np.uint64)
        before = simulator.values[watched]
        self._count = _bound(
            "count", simulator.values, watched, before, counters, len(counters), self._planes
        )

    def sample(self, lanes: int) -> None:
        """To be called in every cycle, with a bit for each lane in which this one counts."""
        self._count(ctypes.c_uint64(lanes))

    def totals(self) -> NDArray[np.int64]:
        """By group, then by lane."""
        weights = 1 << np.arange(_PLANES)
        totals: NDArray[np.int64] = (by_lane(self._planes) * weights[:, None]).sum(axis=1)
        return totals
