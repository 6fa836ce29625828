# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Lists every path between the block's clock domains, and judges each by its structure."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import chain
from typing import NamedTuple

from gates.circuit import HIGH, Circuit, Flop, register_of

ASYNCHRONOUS = "no clock"
_MAIN = "clk_i"
_RESETS = {_MAIN: "rst_ni", "clk_edn_i": "rst_edn_ni", "clk_otp_i": "rst_otp_ni"}
# How the names of the ports begin that are not in the main domain.
_PORT_DOMAINS = {
    "edn_": "clk_edn_i",
    "otbn_otp_": "clk_otp_i",
    "lc_": ASYNCHRONOUS,
    "alert_": ASYNCHRONOUS,
}
# In an otbn_crossing, the register that holds still while its acknowledgement crosses.
_HELD = "data_q"


class Kind(Enum):
    SYNCHRONISED = "two flops"
    QUALIFIED = "handshake"
    REGISTERED = "from a flop"  # an output, whose receiver has the two flops
    UNSAFE = "UNSAFE"


class Crossing(NamedTuple):
    source: str
    source_domain: str
    sink: str
    sink_domain: str
    kind: Kind


class _End(NamedTuple):
    name: str
    domain: str
    nets: tuple[int, ...]
    flop: Flop | None = None


def _port_domain(name: str) -> str:
    return next((own for start, own in _PORT_DOMAINS.items() if name.startswith(start)), _MAIN)


class _Graph:
    def __init__(self, circuit: Circuit) -> None:
        # A cell of one input cannot glitch, so it counts as a wire.
        self._same = {gate.output: gate.inputs[0] for gate in circuit.gates if not gate.inputs[1:]}
        self._gates: dict[int, list[int]] = defaultdict(list)
        for gate in circuit.gates:
            for net in gate.inputs if gate.inputs[1:] else ():
                self._gates[self.origin(net)].append(gate.output)

        self._ports = {nets[0]: name for name, nets in circuit.inputs.items()}
        self.sources: list[_End] = []
        sinks = []
        for name, nets in circuit.inputs.items():
            self.sources += [_End(name, _port_domain(name), (net,)) for net in nets]
        for name, nets in circuit.outputs.items():
            sinks += [_End(name, _port_domain(name), (net,)) for net in nets]
        for flop in circuit.flops:
            name, domain = register_of(flop.name), self.port(flop.clock)
            self.sources.append(_End(name, domain, (flop.q,), flop))
            sinks.append(_End(name, domain, (flop.d,), flop))
        # A box has one clock, and is taken as one register.
        for box in circuit.boxes:
            domain = self.port(box.inputs[_MAIN][0])
            self.sources += [_End(box.place, domain, tuple(nets)) for nets in box.outputs.values()]
            sinks.append(_End(box.place, domain, tuple(chain(*box.inputs.values()))))
        self._sinks: dict[int, list[_End]] = defaultdict(list)
        for sink in sinks:
            for net in set(map(self.origin, sink.nets)):
                self._sinks[net].append(sink._replace(nets=(self.origin(sink.nets[0]),)))

    def origin(self, net: int) -> int:
        while net in self._same:
            net = self._same[net]
        return net

    def port(self, net: int) -> str:
        """The input that a clock or a reset comes straight from."""
        return self._ports.get(self.origin(net), "logic")

    def reach(self, nets: list[int]) -> set[_End]:
        seen, pending = set(nets), list(nets)
        while pending:
            fresh = set(self._gates[pending.pop()]) - seen
            seen |= fresh
            pending += fresh
        return {sink for net in seen for sink in self._sinks[net]}

    def second_stage(self, source: _End, sink: _End) -> Flop | None:
        """If the sink takes the source as it is, and feeds nothing but a flop of its own domain."""
        if sink.flop is None or sink.nets != source.nets or self._gates[sink.flop.q]:
            return None
        match self._sinks[sink.flop.q]:
            case [second] if second.domain == sink.domain:
                return second.flop
        return None


def _data_crossings(graph: _Graph) -> Iterator[Crossing]:
    # Most sources cross nowhere, so all those of a module and a domain are followed together first.
    groups: dict[tuple[str, str], list[_End]] = defaultdict(list)
    for source in graph.sources:
        groups[source.name.partition(".")[0].rpartition("/")[0], source.domain].append(source)
    paths = [
        (source, sink)
        for (_, domain), sources in groups.items()
        if {end.domain for end in graph.reach([n for s in sources for n in s.nets])} - {domain}
        for source in sources
        for sink in graph.reach(list(source.nets))
        if sink.domain != domain
    ]
    seconds = {path: graph.second_stage(*path) for path in paths}

    qualified: dict[str, set[_End]] = defaultdict(set)
    for (source, _), second in seconds.items():
        if second and (crossing := source.name.partition("u_handshake")[0]) != source.name:
            qualified[crossing + _HELD] |= graph.reach([second.q])

    for (source, sink), second in seconds.items():
        kind = Kind.UNSAFE
        if second:
            kind = Kind.SYNCHRONISED
        elif sink in qualified[source.name]:
            kind = Kind.QUALIFIED
        elif sink.domain == ASYNCHRONOUS and source.flop and sink.nets == source.nets:
            kind = Kind.REGISTERED
        yield Crossing(source.name, source.domain, sink.name, sink.domain, kind)


def crossings(circuit: Circuit) -> list[Crossing]:
    """By register. A flop whose clock or reset is not a port of its own domain is unsafe too."""
    graph = _Graph(circuit)
    found = set(_data_crossings(graph))
    for flop in circuit.flops:
        clock = graph.port(flop.clock)
        resets = {graph.port(net) for net in (flop.clear, flop.preset) if net != HIGH}
        wrong = resets - {_RESETS[clock]} if clock in _RESETS else {clock}
        found |= {Crossing(each, "", register_of(flop.name), clock, Kind.UNSAFE) for each in wrong}
    return sorted(found, key=lambda crossing: (crossing.kind.value, crossing[:4]))
