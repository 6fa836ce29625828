# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The gadgets leak through no single wire, and shares meet nowhere else."""

from functools import cache
from pathlib import Path

import pytest
from domains import meetings, reused_randomness
from netlist import elaborate
from probes import Variable, leaking_wires
from prover import Fault

GADGETS = Path(__file__).with_name("gadgets.sv").read_text()
SHARED = {
    *("x_i", "y_i", "w_i", "z_o", "state_i", "own_o", "crossed_o"),
    *("a_i", "b_i", "first_sum_i", "sum_i", "a_o", "b_o", "sum_o", "x_stored_i", "parity_o"),
}
SHARED_IN_RING = SHARED | {"result_i", "result_o", "first_sum_o"}


@cache
def netlist(top, fault=None, boxes=()):
    return elaborate(GADGETS, top, fault, boxes)


def random_bit(*name):
    return frozenset([Variable(False, str(name))])


def share(index, *name):
    return random_bit("mask", *name) | ({Variable(True, str(name))} if index else set())


def leaks(top, fault=None, transitions=True, **ports):
    """By default each input is new in each cycle. A port may be given a number, or a stimulus."""
    design = netlist(top, fault)
    if top == "stream":
        # Its parities have too many inputs to enumerate. The check of the structure covers them.
        design = netlist(top, fault, ("otbn_parity",))
        design = design._replace(outputs={k: v for k, v in design.outputs.items() if k != "err_o"})

    def stimulus(port, bit, cycle):
        if callable(given := ports.get(port)):
            return given(bit, cycle)
        if given is not None:
            return bool(given >> bit & 1)
        if port in SHARED:
            index, place = divmod(bit, len(design.inputs[port]) // 2)
            return share(index, port, place, cycle)
        return random_bit(port, bit, cycle)

    return list(leaking_wires(design, stimulus, transitions))


def same_value(bit, cycle):
    return share(bit, "value", cycle)


def hpc3_leaks(fault=None, **options):
    return leaks("hpc3", fault, en_i=1, **options)


@pytest.mark.parametrize(
    "ports",
    [
        {},
        {"w_i": 0},
        {"x_i": same_value, "y_i": same_value, "w_i": same_value},
        # Two arithmetic shares, each given as a sharing of its own.
        {
            "x_i": lambda bit, cycle: not bit and share(0, cycle),
            "y_i": lambda bit, cycle: bool(bit) and share(1, cycle),
            "w_i": 0,
        },
    ],
)
def test_hpc3_is_secure(ports):
    assert hpc3_leaks(**ports) == []


def test_hpc3_needs_its_randomness():
    assert hpc3_leaks(w_i=0, r_prime_i=0)
    assert hpc3_leaks(x_i=same_value, y_i=same_value, r_i=0)


def test_hpc3_needs_its_registers():
    stage = """otbn_parity_flop #(2 * Width) u_stage (
      .clk_i, .en_i, .d_i({y, inner}), .q_o({y_q, inner_q}), .err_o(err_o[i])
    );"""
    bypass = "assign {y_q, inner_q, err_o[i]} = {y, inner, 1'b0};"
    assert hpc3_leaks(Fault("otbn_hpc3.sv", stage, bypass))


@pytest.mark.parametrize(
    "ports",
    [
        {"r_prime_i": lambda bit, cycle: random_bit("held", (cycle + 2) // 2)},
        {"y_i": lambda bit, cycle: share((bit + cycle) % 2, "swapped")},
    ],
)
def test_only_transitions_show_held_randomness_and_swapped_shares(ports):
    assert hpc3_leaks(w_i=0, **ports)
    assert not hpc3_leaks(w_i=0, transitions=False, **ports)


@pytest.mark.parametrize("chi", [0, 1])
def test_a_row_of_chi_is_secure(chi):
    assert leaks("chi_row", chi_i=chi) == []


def test_chi_needs_randomness_a_register_and_a_uniform_sharing():
    # A lane that is public has no mask to lend to its products.
    public = {"state_i": lambda bit, cycle: bit % 5 > 0 and share(bit // 5, bit % 5, cycle)}
    assert leaks("chi_row", chi_i=1, random_i=0, **public)
    assert not leaks("chi_row", chi_i=1, **public)
    stage = "prim_flop #(Width) u_stage (.clk_i, .rst_ni(1'b1), .d_i(hidden), .q_o(crossed_o[i]));"
    bypass = Fault("otbn_mk_chi.sv", stage, "assign crossed_o[i] = hidden;")
    # One sharing for two cycles, as the state has while it rests.
    steady = {"state_i": lambda bit, cycle: share(bit // 5, bit % 5)}
    assert leaks("chi_row", bypass, chi_i=1, **steady) == ["mixed_o[0]", "mixed_o[1]"]
    assert not leaks("chi_row", chi_i=1, **steady)
    assert leaks("chi_row", chi_i=1, state_i=lambda bit, cycle: share(bit // 5, cycle))


WHOLE, KEM, DSA = 4, 2, 1


def stream_leaks(format_=WHOLE, bitwise=0, joined=0, join_mask=0, **ports):
    modes = {"format_i": format_, "bitwise_i": bitwise, "joined_i": joined}
    return leaks("stream", **modes, join_mask_i=join_mask, **ports)


@pytest.mark.parametrize(("format_", "bitwise"), [(WHOLE, 0), (KEM, 0), (DSA, 0), (0, 1)])
def test_the_stream_masks_its_result_afresh(format_, bitwise):
    assert stream_leaks(format_, bitwise) == []
    assert stream_leaks(format_, bitwise, random_i=0)


def test_a_join_reveals_only_the_bits_of_its_mask():
    assert stream_leaks(joined=1) == []
    assert stream_leaks(joined=1, join_mask=0b101) == ["result_o[32]", "result_o[34]"]


def adder(fault=None):
    return netlist("otbn_masked_adder", fault, ("otbn_hpc3",))


def keccak(fault=None):
    return netlist("otbn_mk", fault, ("otbn_mk_chi",))


def adder_reuses(design):
    return list(reused_randomness(design, design.inputs["random_i"], {"r_i", "r_prime_i"}))


def test_in_the_adder_shares_meet_only_in_gadgets_with_bits_of_their_own():
    assert len(adder().boxes) == 10
    assert list(meetings(adder(), SHARED, set())) == []
    assert adder_reuses(adder()) == []


def test_round_chi_shares_meet_only_on_the_result_bus():
    assert list(meetings(keccak(), SHARED, {"rsp_o"})) == []
    assert list(meetings(keccak(), SHARED, set()))


def test_chi_takes_each_bit_of_the_generator_once_and_from_a_flop():
    def reuses(fault=None):
        design = netlist("otbn_mk", fault, ("otbn_mk_chi", "otbn_bivium"))
        (bits,) = (box.ports["stream_o"] for box in design.boxes if "stream_o" in box.ports)
        return list(reused_randomness(design, bits, {"random_i"}))

    ((_, ports),) = keccak().boxes
    assert len(set(ports["random_i"]) & keccak().flops.keys()) == 400
    assert reuses() == []
    assert reuses(Fault("otbn_mk.sv", "random_q <= block;", "random_q <= {block[0], block[23:0]};"))


def test_round_the_adder_shares_meet_only_on_the_result_bus():
    def in_ring(fault=None):
        design = netlist("lent_ring", fault, ("otbn_masked_adder",))
        return list(meetings(design, SHARED_IN_RING, set()))

    def in_registers(fault=None):
        design = netlist("accelerator", fault, ("otbn_mai_lane",))
        registers = [f"u_mai.gen_wsrs[{r}].value" for r in range(6)]
        return list(meetings(design, SHARED_IN_RING, {"rsp_o"}, registers))

    assert in_ring() == []
    assert in_registers() == []
    assert in_ring(Fault("otbn_mai_lane.sv", ".d_i(sum[i]),", ".d_i(sum[1-i]),"))
    assert in_registers(Fault("otbn_mai.sv", "(result[r%2])", "(result[1-r%2])"))
    assert in_registers(Fault("otbn_mai.sv", "(own_operands[3:2])", "(own_operands[2:1])"))
    unstored = Fault("otbn_mai.sv", ".d_i  (bad_d),", ".d_i  ({Inputs{|bad_d}}),")
    assert in_registers(unstored)


def test_in_the_stream_shares_meet_only_in_the_result():
    assert list(meetings(netlist("stream"), SHARED, {"result_o"})) == []


def test_the_structural_checks_catch_their_controls():
    def broken(old, new):
        return adder(Fault("otbn_masked_adder.sv", old, new))

    assert list(meetings(broken("{H{lower_g[i][", "{H{lower_g[1-i]["), SHARED, set()))
    assert adder_reuses(broken(".r_i(g_r),", ".r_i(g_r_prime),"))
    assert adder_reuses(broken(".r_i(r),", ".r_i('0),"))
    assert list(meetings(broken(".d_i(^half_sum),", ".d_i(^sum_o),"), SHARED, set()))
    # The sum of the two shares is the same, but each has had the other's terms.
    crossed = Fault("otbn_mk.sv", "(crossed[i]),", "(crossed[1-i]),")
    assert list(meetings(keccak(crossed), SHARED, {"rsp_o"}))
