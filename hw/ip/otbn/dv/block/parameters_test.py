# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The parameters of the masking accelerator and the multiplier.

The usual model has the harness's RndCnstBnMacUrndPerm. The reduced one has FeatStubMai and
SecFixMacOpSeq, and no extension. options_tb.sv has SecFixMaiOpSeq.
"""

import struct

import pytest
from host import Host
from programs import load, run

from otbn_tools.registers import ErrBits, Reg, Status

WSRS = [f"mai_{name}_s{share}" for name in ("in0", "in1", "res") for share in (0, 1)]

# Reads URND in the cycle before the multiply, in which the core draws the first quarter.
MULTIPLY = """
      bn.lid x0, 0(x0)
      li x2, 1
      li x3, 2
      li x4, 64
      loopi 16, 3
        bn.wsrr w1, urnd
        bn.mulv.8s w2, w0, w0
        bn.sid x2, 0(x4++)
      bn.sid x3, 32(x0)
      ecall
"""


@pytest.fixture
def reduced():
    host = Host(seed=1, model="OTBN_REDUCED_MODEL")
    host.reset()
    yield host
    host.close()


def multiply(host):
    """Returns each multiply's order of quarters, and what URND was just before it."""
    host.write_bytes(Reg.DMEM, struct.pack("<8I", *range(2, 10)))
    load(host, MULTIPLY)
    (order,) = host.find("*.u_mac.u_order.u_value.*")
    quarters = []
    host.start()
    while not host["intr"]:
        quarters += [order.value().bit_length() - 1] if order.value() else []
        host.tick()
    assert host.read_bytes(Reg.DMEM + 32, 32) == struct.pack("<8I", *(n * n for n in range(2, 10)))
    drawn = [host.read_bytes(Reg.DMEM + 64 + 32 * i, 32) for i in range(16)]
    orders = [quarters[at : at + 4] for at in range(0, len(quarters), 4)]
    return orders, [int.from_bytes(row, "little") for row in drawn]


def test_the_permutation_says_which_bits_of_urnd_order_a_multiply(host):
    """MAC.CTRL_FLOW.SCA"""
    orders, drawn = multiply(host)
    low, high = ((3 * index + 1) % 256 for index in (192, 193))
    firsts = [(urnd >> high & 1) << 1 | urnd >> low & 1 for urnd in drawn]
    assert orders == [[(first + i) % 4 for i in range(4)] for first in firsts]
    assert len(set(firsts)) > 2


def test_sec_fix_mac_op_seq_fixes_that_order(reduced):
    assert multiply(reduced)[0] == [[0, 1, 2, 3]] * 16


def test_a_stubbed_mai_reads_as_zero(reduced):
    reads = [f"bn.wsrr w0, {wsr}\nbn.sid x0, 0(x3++)\n" for wsr in WSRS]
    reads += [
        f"csrrs x2, mai_{csr}, x0\nsw x2, {at}(x3)\n" for csr, at in (("ctrl", 0), ("status", 4))
    ]
    reduced.write_bytes(Reg.DMEM, b"\xff" * 200)
    program = f"li x3, 0\ncsrrw x0, mai_status, x3\n{''.join(reads)}ecall"
    assert (run(reduced, program), reduced.err_bits) == (Status.IDLE, 0)
    assert reduced.read_bytes(Reg.DMEM, 200) == bytes(200)


def test_a_stubbed_mai_refuses_writes(reduced):
    for write in ("csrrw x0, mai_ctrl, x0", *(f"bn.wsrw {wsr}, w0" for wsr in WSRS)):
        assert run(reduced, f"{write}\necall") == Status.IDLE
        assert reduced.err_bits == ErrBits.MAI_SOFTWARE_ERROR, write
