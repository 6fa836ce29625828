# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The RTL's assertions hold on random programs, and fire on faults.

The `host` fixture checks them in every other test too.
"""

import re

import pytest
from generator import generate
from host import Host
from programs import run, spin
from tlul import check_bits

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status

FILL_DMEM = "li x2, 0\nli x3, 1024\nloop x3, 2\nbn.wsrr w0, urnd\nbn.st w0, 0(x2++)\necall"
UNKNOWN_MAI_OPERATION = ErrBits.MAI_SOFTWARE_ERROR | ErrBits.REG_INTG_VIOLATION


def test_they_hold_on_random_programs(host):
    host["bus_gap_percent"] = host["bus_stall_percent"] = 0
    host.set_sideload(1, 2)
    run(host, FILL_DMEM)
    (gprs,) = host.find("*.u_rf_base.regs_q")
    retired, loaded = 0, b""
    for seed in range(25):
        image = generate(seed, "masked").imem
        for at in range(0, len(image), 256):
            if image[at : at + 256] != loaded[at : at + 256]:
                host.write_bytes(Reg.IMEM + at, image[at : at + 256])
        loaded = image
        # The programs expect the simulator's GPRs.
        for gpr in range(gprs.depth):
            host.overwrite(gprs, check_bits(0) << 32, gpr, keep_assertions=True)
        host.write(Reg.CTRL, Ctrl.WFI_ENABLED | Ctrl.URND_CTRL_ENABLED)
        status = host.run()
        while status == Status.PAUSED:
            status = host.run(Cmd.RESUME)
        retired += host.read(Reg.INSN_CNT)
        if status == Status.LOCKED:
            assert host.err_bits == UNKNOWN_MAI_OPERATION, seed
            host.reset()  # This brings back the memories' first key, and so their contents.
    assert retired > 20_000
    assert not host.failed_assertions


def test_an_assertion_watches_the_error_of_every_hardened_primitive(host):
    """OpenTitan's simulations stop at time 0 if no ASSERT_PRIM_*_ERROR_TRIGGER_* names one."""
    marks = host.find("*.unused_assert_connected")
    guarded = {
        re.sub(r"\.(gen_cnts|u_state_flop)\b.*", "", register.name)
        for register in host.find("*.u_cnt_flop.*") + host.find("*.u_state_flop.*")
    }
    assert guarded < {mark.name.rpartition(".")[0] for mark in marks}
    assert not [mark.name for mark in marks if not mark.value()]


def repeating(instruction, pattern):
    host = Host(seed=0)
    host.reset()
    spin(host, f"li x2, 1000000\nloop x2, 1\n{instruction}")
    assert not host.failed_assertions
    return host, *host.find(pattern)


def fired(capfd, host, register, value):
    host.overwrite(register, value % 2**register.width, keep_assertions=True)
    host.tick(3)
    assert host.failed_assertions
    host.close()
    return set(re.findall(r"\w+_A\b", capfd.readouterr().out))


@pytest.mark.parametrize(
    ("instruction", "pattern", "name"),
    [
        ("nop", "*.u_sponge.u_position.u_value.*", "PosIsInTheBlock_A"),
        ("bn.mov w0, w1", "*.u_wdr_access.u_pending.u_value.*", "WriteIsInItsBank_A"),
        ("bn.addm w0, w1, w2", "*.u_fetch.u_ctrl.*", "OneWideResult_A"),
    ],
)
def test_flipped_bits_fire_one(capfd, instruction, pattern, name):
    host, register = repeating(instruction, pattern)
    assert name in fired(capfd, host, register, ~register.value())
