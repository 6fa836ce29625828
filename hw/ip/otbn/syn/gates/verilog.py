# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Writes a circuit as Verilog for a four-state simulator, with a scalar wire for every net.

Each kind of cell is a primitive whose table comes from the Liberty file. Its output is known
whenever its known inputs decide it, so any pessimism comes from how cells are connected.
"""

import itertools
from collections.abc import Iterator, Sequence

from gates.circuit import Circuit
from gates.liberty import INPUT_TABLES, Cells

_FLOPS = """\
primitive plain_flop (q, clock, d);
  output q; reg q; input clock, d;
  table r 0 : ? : 0; r 1 : ? : 1; (?0) ? : ? : -; ? * : ? : -; endtable
endprimitive
primitive reset_flop (q, clock, d, clear, preset);
  output q; reg q; input clock, d, clear, preset;
  table
    ? ? 0 ? : ? : 0; ? ? 1 0 : ? : 1; r 0 ? 1 : ? : 0; r 1 1 ? : ? : 1;
    (?0) ? 1 1 : ? : -; ? * 1 1 : ? : -; ? ? (?1) 1 : ? : -; ? ? 1 (?1) : ? : -;
  endtable
endprimitive"""
_CHUNK = 128


def _primitive(kind: str, table: int, inputs: int) -> str:
    rows = []
    for pattern in itertools.product("01?", repeat=inputs):
        cases = 0xFFFF
        for level, own in zip(pattern, INPUT_TABLES, strict=False):
            cases &= {"0": ~own, "1": own, "?": -1}[level]
        if table & cases in (0, cases):
            rows.append(f"{' '.join(pattern)} : {int(table & cases != 0)};")
    pins = ", ".join("abcd"[:inputs])
    head = f"primitive {kind} (y, {pins}); output y; input {pins};"
    return "\n".join([head, "table", *rows, "endtable endprimitive"])


def _net(net: int) -> str:
    return f"n{net}" if net > 2 else f"1'b{'01x'[net]}"


def _list(nets: Sequence[int]) -> str:
    return ", ".join(map(_net, nets))


def _vector(nets: Sequence[int]) -> str:
    return "{" + _list(nets[::-1]) + "}"


def _report_unknowns(watched: Sequence[int]) -> Iterator[str]:
    """A task that prints each chunk of nets in which others are unknown than at its last call."""
    starts = range(0, len(watched), _CHUNK)
    yield f"reg [{_CHUNK - 1}:0] now, unknown[0:{len(starts)}];"
    # Icarus searches all wires for each name in a statement, so the task names only these.
    for start in starts:
        chunk = watched[start : start + _CHUNK]
        yield f"wire [{len(chunk) - 1}:0] chunk{start} = {_vector(chunk)};"
    yield "task report_unknowns(input integer cycle); begin"
    for index, start in enumerate(starts):
        yield f"now = chunk{start} ^ chunk{start};"
        yield f"if (cycle == 0 || now !== unknown[{index}])"
        yield f'  $display("unknown %0d {start} %b", cycle, now);'
        yield f"unknown[{index}] = now;"
    yield "end endtask"


def netlist(circuit: Circuit, cells: Cells, watched: Sequence[int]) -> Iterator[str]:
    """The lines of the module `netlist`. Its boxes are instances of `ram`."""
    yield _FLOPS
    for kind in sorted({gate.kind for gate in circuit.gates}):
        yield _primitive(kind, cells[kind].table(), len(cells[kind].inputs))
    yield f"module netlist ({', '.join(circuit.inputs | circuit.outputs)});"
    for name, nets in circuit.inputs.items():
        yield f"input [{len(nets) - 1}:0] {name};"
        yield from (f"wire n{net} = {name}[{bit}];" for bit, net in enumerate(nets))
    driven = [gate.output for gate in circuit.gates] + [flop.q for flop in circuit.flops]
    driven += [net for box in circuit.boxes for net in box.outputs["rdata_o"]]
    yield from (f"wire n{net};" for net in driven)
    for name, nets in circuit.outputs.items():
        yield f"output [{len(nets) - 1}:0] {name}; assign {name} = {_vector(nets)};"
    for gate in circuit.gates:
        yield f"{gate.kind} g{gate.output} ({_list([gate.output, *gate.inputs])});"
    for flop in circuit.flops:
        pins = [flop.q, flop.clock, flop.d, *[flop.clear, flop.preset] * flop.has_reset]
        yield f"{'reset' if flop.has_reset else 'plain'}_flop f{flop.q} ({_list(pins)});"
    for index, box in enumerate(circuit.boxes):
        ports = {name: nets for name, nets in (box.inputs | box.outputs).items() if name != "cfg_i"}
        connections = ", ".join(f".{name}({_vector(nets)})" for name, nets in ports.items())
        yield f"ram #({len(ports['addr_i'])}, {len(ports['rdata_o'])}) ram{index} ({connections});"
    yield from _report_unknowns(watched)
    yield "endmodule\n"
