# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Adds up the energy that a simulated circuit takes, in pJ, by unit and by lane."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

import numpy as np

from gates.circuit import UNKNOWN, Circuit
from gates.liberty import Cell, Cells
from gates.simulator import LANES, Changes, Simulator, by_lane

# A unit's nets share a counter if their energies are within this ratio.
_ALIKE = 1.05


class Reading(NamedTuple):
    cycles: int
    switching: dict[str, float]  # by unit
    clock: dict[str, float]  # in the clock pins of each unit's flops
    leakage_nw: float
    accesses: dict[str, tuple[int, int]]  # the reads and writes of each memory, by its place


def _energy_of_changes(circuit: Circuit, cells: Cells) -> dict[int, tuple[str, float]]:
    """Of each net that a cell drives: that cell's place, and the energy of one change."""
    internal = functools.cache(Cell.internal_energy)
    load: dict[int, float] = defaultdict(float)
    for gate in circuit.gates:
        cell = cells[gate.kind]
        for pin, net in zip(cell.inputs, gate.inputs, strict=True):
            load[net] += cell.capacitance(pin)
    in_flops: dict[int, float] = defaultdict(float)
    for flop in circuit.flops:
        load[flop.d] += cells[flop.kind].capacitance("D")
        in_flops[flop.d] += internal(cells[flop.kind], "D")

    def outside(net: int) -> float:
        return load[net] * cells.volts**2 / 2 + in_flops[net]

    drivers = [(gate.place, gate.kind, "Y", gate.output) for gate in circuit.gates]
    drivers += [(flop.place, flop.kind, "Q", flop.q) for flop in circuit.flops]
    energies = {
        net: (place, outside(net) + internal(cells[kind], pin, round(load[net], 4)))
        for place, kind, pin, net in drivers
    }
    for box in circuit.boxes:
        energies |= {net: (box.place, outside(net)) for pin in box.outputs.values() for net in pin}
    return energies


class Meter:
    """Counts the cycles in which the net `gate` is high. `unit_of` names a place's unit."""

    def __init__(
        self, simulator: Simulator, cells: Cells, gate: int, unit_of: Callable[[str], str]
    ) -> None:
        circuit, unit_of = simulator.circuit, functools.cache(unit_of)
        groups: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
        for net, (place, energy) in _energy_of_changes(circuit, cells).items():
            if energy > 0 and net > UNKNOWN:
                groups[unit_of(place), round(math.log(energy, _ALIKE))][net] = energy
        self._groups = [(unit, fmean(nets.values())) for (unit, _), nets in groups.items()]
        self._changes = Changes(simulator, [list(nets) for nets in groups.values()])

        @functools.cache
        def both_edges(cell: Cell) -> float:
            return cell.capacitance("CLK") * cells.volts**2 + 2 * cell.internal_energy("CLK")

        self._clock: dict[str, float] = defaultdict(float)
        for flop in circuit.flops:
            self._clock[unit_of(flop.place)] += both_edges(cells[flop.kind])
        self._leakage = sum(cells[each.kind].leakage for each in circuit.gates + circuit.flops)

        self._simulator = simulator
        controls = (box.inputs[pin][0] for box in circuit.boxes for pin in ("req_i", "write_i"))
        self._sampled = simulator.locate([gate, *controls])
        # The cycles, and then each memory's accesses and writes.
        self._events = np.zeros((len(self._sampled), LANES), np.int64)

    def sample(self) -> None:
        words = self._simulator.values[self._sampled]
        self._changes.sample(int(words[0]))
        words[2::2] &= words[1::2]
        self._events += by_lane(words & words[0])

    def read(self, lane: int) -> Reading:
        cycles, *counts = map(int, self._events[:, lane])
        switching: dict[str, float] = defaultdict(float)
        for (unit, energy), changes in zip(self._groups, self._changes.totals(), strict=True):
            switching[unit] += energy * int(changes[lane])
        memories = zip(self._simulator.circuit.boxes, counts[::2], counts[1::2], strict=True)
        return Reading(
            cycles,
            dict(switching),
            {unit: energy * cycles for unit, energy in self._clock.items()},
            self._leakage,
            {box.place: (accesses - writes, writes) for box, accesses, writes in memories},
        )
