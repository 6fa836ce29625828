# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs up to 64 jobs at once on the block's netlist, each in a lane of the simulator."""

from collections.abc import Callable, Sequence

import numpy as np
from synthesis import FlowError
from tqdm import tqdm

from gates import bus
from gates.circuit import Circuit
from gates.simulator import ALL_LANES, LANES, Simulator, Words, by_lane
from otbn_tools.registers import Cmd

# The inputs that do not rest at zero: no escalation, no RMA request, no ping and no alert's answer.
_AT_REST = {"tl_i": bus.D_READY, "lc_escalate_en_i": 0xA, "lc_rma_req_i": 0xA, "alert_rx_i": 0x55}
_RESETS = ("rst_ni", "rst_edn_ni", "rst_otp_ni")
_WIPE_CYCLES = 1000  # ample for the wipe and the seeds round a run


def _across_lanes(values: Sequence[Sequence[int]], rest: int, width: int) -> Words:
    """By cycle and by bit, a word of what each lane's list has then, or else of `rest`."""
    cycles, size = max(map(len, values)), -(-width // 8)
    words = np.zeros((cycles, width), np.uint64)
    for lane in range(LANES):
        own = values[lane] if lane < len(values) else []
        data = b"".join(value.to_bytes(size, "little") for value in own)
        data += rest.to_bytes(size, "little") * (cycles - len(own))
        rows = np.frombuffer(data, np.uint8).reshape(cycles, size)
        bits = np.unpackbits(rows, axis=1, count=width, bitorder="little")
        words |= bits.astype(np.uint64) << np.uint64(lane)
    return words


class Lanes:
    """The block out of reset and idle, with a host and an EDN."""

    def __init__(self, simulator: Simulator) -> None:
        circuit: Circuit = simulator.circuit
        self._simulator, self._values = simulator, simulator.values
        ports = circuit.inputs | circuit.outputs
        self._pins = {name: simulator.locate(nets) for name, nets in ports.items()}
        for name in circuit.inputs:
            self._set(name, _AT_REST.get(name, 0))
        for _ in range(4):
            self._cycle()
        for name in _RESETS:
            self._set(name, 1)
        self._wait(_WIPE_CYCLES, lambda: None)

    def _set(self, port: str, value: int) -> None:
        pins = self._pins[port]
        self._values[pins] = [ALL_LANES * (value >> bit & 1) for bit in range(len(pins))]

    def _cycle(self, watch: Callable[[], object] = lambda: None) -> None:
        values, pins = self._values, self._pins
        self._simulator.settle()
        watch()
        self._simulator.clock()
        for edn in ("edn_rnd", "edn_urnd"):
            *word, fips, ack = pins[f"{edn}_i"]
            values[ack] = values[fips] = asked = values[pins[f"{edn}_o"][0]] & ~values[ack]
            if asked:
                values[word] = self._simulator.random(len(word))

    def _wait(self, cycles: int, watch: Callable[[], object]) -> None:
        """Until bit 1 of idle_o, which is set in its true value, is set in every lane."""
        for cycle in tqdm(range(cycles), unit=" cycles", disable=None, leave=False):
            self._cycle(watch)
            if cycle > 1 and self._values[self._pins["idle_o"][1]] == ALL_LANES:
                return
        raise FlowError(f"the netlist is still busy after {cycles} cycles")

    def _send(self, requests: Sequence[Sequence[int]]) -> list[list[int]]:
        """The block takes a request in every cycle, and answers it in the next."""
        tl_i, tl_o = self._pins["tl_i"], self._pins["tl_o"]
        seen = []
        for words in _across_lanes(
            [[*own, bus.D_READY] for own in requests], bus.D_READY, len(tl_i)
        ):
            self._values[tl_i] = words
            self._cycle(lambda: seen.append(self._values[tl_o]))
        packed = np.packbits(by_lane(np.array(seen)).transpose(2, 0, 1), axis=2, bitorder="little")
        responses = ([int.from_bytes(row, "little") for row in lane] for lane in packed)
        return [[each for each in lane if each >> bus.D_VALID_BIT] for lane in responses]

    def run(
        self, jobs: Sequence[bus.Job], cycles: int, watch: Callable[[], object]
    ) -> list[dict[int, int]]:
        """No job takes more than `cycles`. `watch` is called in each cycle while they run."""
        self._send([job.loading() for job in jobs])
        self._send([[bus.command(Cmd.EXECUTE)]] * len(jobs))
        self._wait(2 * cycles + _WIPE_CYCLES, watch)
        responses = self._send([job.reading() for job in jobs])
        return [job.results_from(own) for job, own in zip(jobs, responses, strict=False)]
