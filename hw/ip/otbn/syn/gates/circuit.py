# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A design as one flat list of gates, flops and boxes, made from modules of Yosys's JSON."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# Nets are numbers, and these three are the constants.
LOW, HIGH, UNKNOWN = 0, 1, 2
_CONSTANTS = {"0": LOW, "1": HIGH, "x": UNKNOWN, "z": UNKNOWN}


class Gate(NamedTuple):
    kind: str
    place: str  # the path of its part, with slashes
    inputs: tuple[int, ...]  # in the order of their pins' names
    output: int


class Flop(NamedTuple):
    """It takes `d` at a rising edge. `clear` and `preset` act at once, while they are low."""

    kind: str
    place: str
    name: str
    clock: int
    d: int
    q: int
    clear: int
    preset: int

    @property
    def has_reset(self) -> bool:
        return (self.clear, self.preset) != (HIGH, HIGH)


class Box(NamedTuple):
    """An instance whose insides are not given, such as a memory."""

    place: str
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]


@dataclass
class Circuit:
    inputs: dict[str, list[int]] = field(default_factory=dict)
    outputs: dict[str, list[int]] = field(default_factory=dict)
    gates: list[Gate] = field(default_factory=list)
    flops: list[Flop] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    ports: dict[str, list[int]] = field(default_factory=dict)  # of the parts, as PLACE/PORT
    nets: int = UNKNOWN + 1

    def new_net(self) -> int:
        self.nets += 1
        return self.nets - 1


def is_flop(cell: Any) -> bool:
    return "Q" in cell["connections"]


def is_gate(cell: Any) -> bool:
    return "Y" in cell["connections"]


def flop_pins(cell: Any) -> list[Any]:
    """The nets of a library's flop or of one of Yosys's own, in the order of `Flop`."""
    pins = {"R": ["1"], "S": ["1"], **cell["connections"]}
    return [pins[name][0] for name in ("CLK" if "CLK" in pins else "C", "D", "Q", "R", "S")]


def flop_names(module: Any) -> dict[int, list[tuple[str, int]]]:
    """The wires and bits that each flop's output is known as. A register's own name is first."""
    outputs = {cell["connections"]["Q"][0] for cell in module["cells"].values() if is_flop(cell)}

    def rank(name: str) -> tuple[bool, bool, int]:
        stem = register_of(name)
        return name.startswith("$"), not stem.endswith("_q"), 0 if "q_o" in name else len(name)

    names = defaultdict(list)
    for name in sorted(module["netnames"], key=rank):
        for index, bit in enumerate(module["netnames"][name]["bits"]):
            if bit in outputs:
                names[bit].append((name, index))
    return names


def register_of(bit_name: str) -> str:
    """A flop's name without its indices."""
    return bit_name.rstrip("[]0123456789")


class _Instance(NamedTuple):
    module: Any
    place: str
    first_net: int

    def net(self, bit: int | str) -> int:
        return _CONSTANTS[bit] if isinstance(bit, str) else self.first_net + bit


class _Flattener:
    def __init__(self, modules: Mapping[str, Any]) -> None:
        self._modules = modules
        self._joined: dict[int, int] = {}
        self.circuit = Circuit()

    def _root(self, net: int) -> int:
        while net in self._joined:
            net = self._joined[net]
        return net

    def nets(self, instance: _Instance, bits: list[Any]) -> list[int]:
        return [self._root(instance.net(bit)) for bit in bits]

    def instances(self, module: Any, place: str) -> Iterator[_Instance]:
        """This one first. Each gets nets of its own, which are joined at its ports."""
        yield (own := _Instance(module, place, self.circuit.nets))
        bits = (bit for net in module["netnames"].values() for bit in net["bits"])
        self.circuit.nets += 1 + max(bit for bit in bits if isinstance(bit, int))
        for name, cell in module["cells"].items():
            if cell["type"] in self._modules:
                inside = list(self.instances(self._modules[cell["type"]], f"{place}/{name}"))
                for port, outer in cell["connections"].items():
                    inner = inside[0].module["ports"][port]["bits"]
                    for pair in zip(outer, inner, strict=True):
                        self._join(own.net(pair[0]), inside[0].net(pair[1]))
                yield from inside

    def _join(self, one: int, other: int) -> None:
        low, high = sorted((self._root(one), self._root(other)))
        if low != high:
            self._joined[high] = low

    def add_cells(self, instance: _Instance) -> None:
        circuit, place, names = self.circuit, instance.place, flop_names(instance.module)
        for port, wire in instance.module["ports"].items():
            circuit.ports[f"{place}/{port}"] = self.nets(instance, wire["bits"])
        for name, cell in instance.module["cells"].items():
            kind, pins = cell["type"], cell["connections"]
            if is_gate(cell):
                *inputs, output = self.nets(instance, [pins[pin][0] for pin in sorted(pins)])
                circuit.gates.append(Gate(kind, place, tuple(inputs), output))
            elif is_flop(cell):
                wire, index = names[pins["Q"][0]][0]
                nets = self.nets(instance, flop_pins(cell))
                circuit.flops.append(Flop(kind, place, f"{place}/{wire}[{index}]", *nets))
            elif kind not in self._modules:
                circuit.boxes.append(box := Box(f"{place}/{name}", {}, {}))
                for pin, direction in cell["port_directions"].items():
                    side = box.inputs if direction == "input" else box.outputs
                    side[pin] = self.nets(instance, pins.get(pin, []))


def flatten(modules: Mapping[str, Any], top: str) -> Circuit:
    """An instance of anything but a cell or one of `modules` becomes a box."""
    flattener = _Flattener(modules)
    for instance in list(flattener.instances(modules[top], top)):
        flattener.add_cells(instance)
    circuit = flattener.circuit
    for name, port in modules[top]["ports"].items():
        side = circuit.inputs if port["direction"] == "input" else circuit.outputs
        side[name] = circuit.ports[f"{top}/{name}"]
    return circuit
