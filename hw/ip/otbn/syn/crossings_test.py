# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The shell's clock crossings are safe, and each kind of unsafe one is seen.

The core and the RAMs have one clock, so they are left as boxes here.
"""

import dataclasses
import json

import flow
import pytest
from gates.circuit import flatten
from gates.clock_domains import Kind, crossings
from synthesis import write_file_list, yosys

SCRIPT = """\
read_slang --threads 1 --single-unit --libraries-inherit-macros -D SYNTHESIS --ignore-initial \
  --top otbn --blackboxed-module otbn_core --blackboxed-module prim_ram_1p_scr \
  --blackboxed-module otbn_regs -F sources.f
opt_expr; opt_dff; techmap; dfflegalize -cell $_DFF_P_ x -cell $_DFFSR_PNN_ x; opt_expr; opt_clean
write_json shell.json
"""


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell")
    write_file_list(flow.sources(), folder)
    yosys(SCRIPT, folder)
    modules = json.loads((folder / "shell.json").read_text())["modules"]
    return flatten({"otbn": modules["otbn"]}, "otbn")


def flop(circuit, *words):
    return next(each for each in circuit.flops if all(word in each.name for word in words))


def unsafe_with(circuit, victim, **pins):
    flops = [each._replace(**pins) if each is victim else each for each in circuit.flops]
    found = crossings(dataclasses.replace(circuit, flops=flops))
    return [crossing for crossing in found if crossing.kind is Kind.UNSAFE]


def test_every_crossing_is_safe(shell):
    found = crossings(shell)
    assert [crossing for crossing in found if crossing.kind is Kind.UNSAFE] == []

    def sources(kind):
        return {crossing.source for crossing in found if crossing.kind is kind}

    handshakes = ["u_rnd_crossing", "u_urnd_crossing", "u_scramble.u_otp_crossing"]
    assert sources(Kind.QUALIFIED) == {f"otbn/{name}.data_q" for name in handshakes}
    assert sources(Kind.SYNCHRONISED) > {"lc_escalate_en_i", "lc_rma_req_i", "alert_rx_i"}


def first_stage(circuit):
    (pin, *_) = circuit.inputs["lc_escalate_en_i"]
    return next(each for each in circuit.flops if each.d == pin)


def test_an_input_without_a_synchroniser(shell):
    (found,) = unsafe_with(shell, flop(shell, "u_status", "state"), d=first_stage(shell).d)
    assert found.source == "lc_escalate_en_i"


def test_a_synchroniser_whose_first_stage_is_used(shell):
    (found,) = unsafe_with(shell, flop(shell, "u_status", "state"), d=first_stage(shell).q)
    assert found.source == "lc_escalate_en_i"


def test_logic_before_a_synchroniser(shell):
    request = flop(shell, "u_otp_crossing.req_q")
    first = next(each for each in shell.flops if each.d == request.q)
    assert {each.source_domain for each in unsafe_with(shell, first, d=request.d)} == {"clk_i"}


def test_data_that_no_handshake_qualifies(shell):
    data = flop(shell, "u_rnd_crossing.data_q")
    (found,) = unsafe_with(shell, flop(shell, "u_status", "state"), d=data.q)
    assert found.source == "otbn/u_rnd_crossing.data_q"


def test_a_reset_from_another_domain(shell):
    (reset,) = shell.inputs["rst_ni"]
    (found,) = unsafe_with(shell, flop(shell, "u_rnd_crossing.data_q"), clear=reset)
    assert (found.source, found.sink_domain) == ("rst_ni", "clk_edn_i")
