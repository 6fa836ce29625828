# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The proof, the simulator and the meter, on a small design in a small cell library."""

import copy
import random

import pytest
from gates.circuit import HIGH, Circuit, Flop, Gate, flatten, is_flop, is_gate
from gates.liberty import Cells, truth_table
from gates.meter import Meter
from gates.miter import Verdict, compare
from gates.simulator import ALL_LANES, LANES, Simulator
from synthesis import Library, Synthesis

# `twin_q` is merged with `sum_q`, and `never_q` is constant.
DESIGN = """
module toy (input clk_i, rst_ni, input [3:0] a_i, output [3:0] sum_o, output [3:0] late_o);
  logic [3:0] sum_q, twin_q, late_q;
  logic never_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {sum_q, twin_q, never_q} <= {4'd5, 4'd5, 1'b0};
    else {sum_q, twin_q, never_q} <= {sum_q + a_i, sum_q + a_i, 1'b0};
  end
  always_ff @(posedge clk_i) if (a_i[0]) late_q <= twin_q;
  assign {sum_o, late_o} = {sum_q, late_q ^ 4'(never_q)};
endmodule
"""

AXES = 'index_1 ("0, 1"); index_2 ("0, 1");'
DELAYS = "".join(
    f'{kind} (t) {{ {AXES} values ("1, 1", "2, 2"); }}'
    for kind in ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
)
# 1 pJ to rise and 3 to fall, and 10 more for each pF.
POWER = (
    f'rise_power (t) {{ {AXES} values ("1, 1", "11, 11"); }}'
    f'fall_power (t) {{ {AXES} values ("3, 3", "13, 13"); }}'
)


def cell(name, inputs, output, function, more=""):
    pins = "".join(f"pin ({pin}) {{ direction : input; capacitance : 0.25; }}\n" for pin in inputs)
    arcs = "".join(
        f'timing () {{ related_pin : "{pin}"; {DELAYS} }}\n'
        f'internal_power () {{ related_pin : "{pin}"; {POWER} }}\n'
        for pin in inputs
    )
    pins += f'pin ({output}) {{ direction : output; function : "{function}";\n{arcs} }}'
    return f"cell ({name}) {{ area : 1; cell_leakage_power : 2; {more}\n{pins} }}\n"


FF = 'ff (IQ, IQN) { next_state : "D"; clocked_on : "CLK"; %s }'
LIBERTY = f"""library (toy) {{
time_unit : "1ns"; capacitive_load_unit (1, pf); nom_voltage : 2;
lu_table_template (t) {{
  variable_1 : total_output_net_capacitance; variable_2 : input_net_transition; {AXES}
}}
{cell("BUFX2", "A", "Y", "A")} {cell("INV", "A", "Y", "(!A)")}
{cell("NAND", "AB", "Y", "(!(A B))")} {cell("NOR", "AB", "Y", "(!(A+B))")}
{cell("DFF", ["CLK", "D"], "Q", "IQ", FF % "")}
{cell("DFFSR", ["CLK", "D", "R", "S"], "Q", "IQ", FF % 'clear : "(!R)"; preset : "(!S)";')}
}}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    (folder / "toy.lib").write_text(LIBERTY)
    (folder / "toy.sv").write_text(DESIGN)
    return folder


@pytest.fixture(scope="module")
def part(folder):
    synthesis = Synthesis(Library(folder / "toy.lib", "NAND", "BUFX2"), folder)
    design = synthesis.elaborate([str(folder / "toy.sv")], "toy", "toy", {})
    return synthesis.map("toy", design.rtlil["toy"])


def wrong_gate(cells):
    next(each for each in cells if is_gate(each) and each["type"] == "NAND")["type"] = "NOR"


def wrong_reset_value(cells):
    pins = next(each for each in cells if each["type"] == "DFFSR")["connections"]
    pins["R"], pins["S"] = pins["S"], pins["R"]


def wrong_clock(cells):
    pins = next(filter(is_flop, cells))["connections"]
    pins["CLK"] = pins["D"]


def test_the_netlist_is_proved_equal(part):
    assert sum(map(is_flop, part.netlist()["cells"].values())) == 8
    assert compare(part, part.netlist(), 10) is Verdict.EQUAL


@pytest.mark.parametrize("plant", [wrong_gate, wrong_reset_value, wrong_clock])
def test_a_planted_fault_is_found(part, plant):
    netlist = copy.deepcopy(part.netlist())
    plant(netlist["cells"].values())
    assert compare(part, netlist, 10) is Verdict.DIFFERENT


def test_a_function_is_read_with_its_precedence():
    a, b, s = 0xAAAA, 0xCCCC, 0xF0F0
    assert truth_table("(!((S A) + (!S B)))", ["A", "B", "S"]) == ~(s & a | ~s & b) & 0xFFFF
    assert truth_table("A B^S + !A", ["A", "B", "S"]) == (a & (b ^ s) | ~a) & 0xFFFF


def test_each_lane_adds_its_own_inputs(folder, part):
    circuit, rng = flatten({"toy": part.netlist()}, "toy"), random.Random(0)
    simulator = Simulator(circuit, Cells(folder / "toy.lib"))
    pins = {name: simulator.locate(n) for name, n in (circuit.inputs | circuit.outputs).items()}

    def lanes(port):
        words = [int(word) for word in simulator.values[pins[port]]]
        return [sum((w >> n & 1) << i for i, w in enumerate(words)) for n in range(LANES)]

    sums = [5] * LANES
    for cycle in range(6):
        simulator.values[pins["rst_ni"]] = ALL_LANES if cycle else 0
        simulator.values[pins["a_i"]] = [rng.getrandbits(LANES) for _ in range(4)]
        simulator.settle()
        if cycle:
            assert lanes("sum_o") == sums
            sums = [(old + new) % 16 for old, new in zip(sums, lanes("a_i"), strict=True)]
        simulator.clock()


def test_the_meter_agrees_with_a_sum_by_hand(folder):
    # Forty flops that each toggle through an inverter, counted for as many cycles as the lane says.
    circuit = Circuit()
    circuit.inputs = {"clk_i": [clock := circuit.new_net()], "count": [count := circuit.new_net()]}
    for _ in range(40):
        d, q = circuit.new_net(), circuit.new_net()
        circuit.gates.append(Gate("INV", "logic", (q,), d))
        circuit.flops.append(Flop("DFF", "flops", "q", clock, d, q, HIGH, HIGH))
    cells = Cells(folder / "toy.lib")
    simulator = Simulator(circuit, cells)
    meter = Meter(simulator, cells, count, str)
    for cycle in range(LANES):
        simulator.values[simulator.locate([count])] = ALL_LANES << cycle & ALL_LANES if cycle else 0
        simulator.settle()
        meter.sample()
        simulator.clock()
    change = 2 + 10 * 0.25 + 0.25 * 2**2 / 2
    for lane in (0, 1, 37, 63):
        reading = meter.read(lane)
        assert (reading.cycles, reading.leakage_nw) == (lane, 160)
        assert reading.switching == pytest.approx(
            dict.fromkeys(["logic", "flops"], 40 * lane * change)
        )
        assert reading.clock == pytest.approx({"flops": 40 * lane * 0.25 * 2**2})
