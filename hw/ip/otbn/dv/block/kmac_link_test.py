# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The KMAC link against a KMAC block that is slow, fails, or is left in the middle of a session."""

import hashlib
import struct

import pytest
from host import LC_ON, Host
from programs import load, run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status
from otbn_tools.registers import FatalAlertCause as Cause

READY, RSP_VALID, RSP_ERROR = 1, 2, 4
SHA3_256, SHA3_512, SHAKE128_XOF, SHAKE256, SHA3_128 = 0x04, 0x08, 0x11, 0x14, 0x00
STATUSES, STROBES, MESSAGE, DIGEST = 16, 64, 256, 2048  # in DMEM

MACROS = f"""
    .equ READY, {READY}
    .equ RSP_VALID, {RSP_VALID}
    .equ START, 1
    .equ SEND, 2
    .equ PROCESS, 4
    .equ DONE, 8
    .equ CLOSE, 16
    .macro await bit
      9: csrrs x3, kmac_status, x0
      andi x2, x3, \\bit
      beq x2, x0, 9b
    .endm
    .macro put csr, value
      li x2, \\value
      csrrw x0, \\csr, x2
    .endm
"""

# DMEM begins with kmac_cfg, the number of SENDs, and the number of beats to read. The program
# stores kmac_status as it starts, once the session has ended, and after CLOSE.
HASH = f"""{MACROS}
      csrrs x3, kmac_status, x0
      sw x3, {STATUSES}(x0)
      await READY
      lw x2, 0(x0)
      csrrw x0, kmac_cfg, x2
      put kmac_ctrl, START
      lw x4, 4(x0)
      li x5, {MESSAGE}
      li x6, {STROBES}
      li x7, 1
      loop x4, 12
        await READY
        bn.lid x0, 0(x5++)
        bn.lid x7, 0(x5++)
        bn.wsrw kmac_data_s0, w0
        bn.wsrw kmac_data_s1, w1
        lw x2, 0(x6)
        csrrw x0, kmac_strb, x2
        addi x6, x6, 4
        put kmac_ctrl, SEND
      await READY
      put kmac_ctrl, PROCESS
      lw x4, 8(x0)
      li x5, {DIGEST}
  1:  await RSP_VALID
      andi x2, x3, {RSP_ERROR}
      bne x2, x0, 2f
      bn.wsrr w0, kmac_data_s0
      bn.wsrr w1, kmac_data_s1
      bn.xor w0, w0, w1
      bn.sid x0, 0(x5++)
      addi x4, x4, -1
      bne x4, x0, 1b
  2:  put kmac_ctrl, DONE
      await RSP_VALID
      sw x3, {STATUSES + 4}(x0)
      put kmac_ctrl, CLOSE
      csrrs x3, kmac_status, x0
      sw x3, {STATUSES + 8}(x0)
      ecall
"""


def with_complement(config):
    return (config ^ 0x3F) << 16 | config


def start_hash(host, rng, config, message, beats):
    chunks = [message[at : at + 32] for at in range(0, len(message), 32)] or [b""]
    load(host, HASH)
    host.write_bytes(Reg.DMEM, struct.pack("<3I", with_complement(config), len(chunks), beats))
    for index, chunk in enumerate(chunks):
        mask = rng.randbytes(32)
        masked = bytes(a ^ b for a, b in zip(chunk.ljust(32, b"\xff"), mask, strict=True))
        host.write_bytes(Reg.DMEM + MESSAGE + 64 * index, masked + mask)
        host.write(Reg.DMEM + STROBES + 4 * index, 2 ** len(chunk) - 1)
    host.start()


def finish_hash(host, beats):
    """Returns the three statuses, and the digest."""
    assert (host.finish(), host.err_bits) == (Status.IDLE, 0)
    digest = b"".join(host.read_bytes(Reg.DMEM + DIGEST + 32 * i, 8) for i in range(beats))
    return struct.unpack("<3I", host.read_bytes(Reg.DMEM + STATUSES, 12)), digest


def assert_hashes(host, rng):
    message = rng.randbytes(41)
    start_hash(host, rng, SHA3_256, message, 4)
    (_, *statuses), digest = finish_hash(host, 4)
    assert (statuses, digest) == ([RSP_VALID, READY], hashlib.sha3_256(message).digest())


def kmac_is_free(host):
    return host.find("u_kmac.phase_q")[0].value() == 0


def set_delays(host, percent):
    for control in ("stall_req", "stall_rsp", "linger"):
        host[f"kmac.{control}_percent"] = percent


@pytest.mark.parametrize("percent", [0, 50, 90])
def test_digests_are_right_whatever_the_delays(host, rng, percent):
    set_delays(host, percent)
    for config, name, length, beats in (
        (SHA3_256, "sha3_256", 0, 4),
        (SHA3_256, "sha3_256", 136, 2),
        (SHA3_512, "sha3_512", 160, 8),
        (SHAKE256, "shake_256", 77, 17),
        (SHAKE128_XOF, "shake_128", 200, 45),
    ):
        message = rng.randbytes(length)
        reference = hashlib.new(name, message)
        expected = reference.digest(8 * beats) if "shake" in name else reference.digest()
        start_hash(host, rng, config, message, beats)
        assert finish_hash(host, beats) == ((READY, RSP_VALID, READY), expected[: 8 * beats])
        assert kmac_is_free(host)


@pytest.mark.parametrize(
    ("config", "control"), [(SHA3_128, None), (SHA3_256, "reject"), (SHA3_256, "fault")]
)
def test_a_refused_session_shows_in_the_status_alone(host, rng, config, control):
    if control:
        host[f"kmac.{control}"] = 1
    start_hash(host, rng, config, bytes(50), 4)
    assert finish_hash(host, 0)[0] == (READY, RSP_VALID | RSP_ERROR, READY)
    assert host["recov.handshakes"] == host["fatal.handshakes"] == 0
    host["kmac.reject"] = host["kmac.fault"] = 0
    assert_hashes(host, rng)


def test_a_fault_of_the_block_at_any_time_gives_no_wrong_digest_unnoticed(host, rng):
    message, seen = rng.randbytes(70), set()
    expected = hashlib.shake_128(message).digest(8 * 24)
    host.write_bytes(Reg.DMEM + DIGEST, bytes(32 * 24))
    start_hash(host, rng, SHAKE128_XOF, message, 24)
    while kmac_is_free(host):
        host.tick()
    while not kmac_is_free(host):
        checkpoint = host.save()
        host["kmac.fault"] = 1
        (_, ended, closed), digest = finish_hash(host, 24)
        assert closed == READY
        assert ended == RSP_VALID | RSP_ERROR or (ended, digest) == (RSP_VALID, expected)
        assert expected.startswith(digest.rstrip(b"\0"))
        seen.add(len(digest.rstrip(b"\0")))
        host.restore(checkpoint)
        host.tick(rng.randrange(20, 60))
    assert 0 in seen
    assert len(seen) > 2


def test_an_error_that_comes_only_with_the_finish_is_kept(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    after = "await RSP_VALID\nsw x3, 0(x0)\necall"
    run(host, f"{MACROS}{DIGESTING}await RSP_VALID\nwfi\nput kmac_ctrl, DONE\n{after}")
    host["kmac.fault"] = 1
    assert (host.run(Cmd.RESUME), host.read(Reg.DMEM)) == (Status.IDLE, RSP_VALID | RSP_ERROR)


CONFIGURED = f"""
    put kmac_cfg, {with_complement(SHAKE128_XOF)}
    put kmac_strb, -1
    bn.wsrr w0, urnd
    bn.wsrw kmac_data_s0, w0
    bn.wsrw kmac_data_s1, w0
"""
STARTED = f"{CONFIGURED}put kmac_ctrl, START\nawait READY\n"
DIGESTING = f"{STARTED}put kmac_ctrl, PROCESS\nawait READY\n"

# For each state: the way to the state before it, the command that leaves that, and the delay of
# the KMAC block that holds the link in the new one.
STATES = {
    "idle": (CONFIGURED, "0", None),
    "starting": (CONFIGURED, "START", "stall_req"),
    "message": (STARTED, "0", None),
    "sending": (STARTED, "SEND", "stall_req"),
    "last sent": (f"{STARTED}put kmac_strb, 7\nput kmac_ctrl, SEND\nawait READY", "0", None),
    "processing": (STARTED, "PROCESS", "stall_req"),
    "digest due": (DIGESTING, "0", "stall_rsp"),
    "digest waiting": (f"{DIGESTING}await RSP_VALID", "0", None),
    "ending": (DIGESTING, "DONE", "stall_req"),
    "draining": (DIGESTING, "DONE", "stall_rsp"),
    "ended": (f"{DIGESTING}put kmac_ctrl, DONE\nawait RSP_VALID", "0", None),
}
every_state = pytest.mark.parametrize("state", STATES)


def pause_in(host, state):
    """On RESUME the program ends, with a LOOP error if DMEM's first word is 0."""
    before, command, delay = STATES[state]
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    host["kmac.stall_rsp_percent"] = 100 * (delay == "stall_rsp")
    ending = "lw x2, 0(x0)\nloop x2, 1\nnop\necall"
    run(host, f"{MACROS}{before}\nwfi\nput kmac_ctrl, {command}\nwfi\n{ending}")
    if delay:
        host[f"kmac.{delay}_percent"] = 100
    assert host.run(Cmd.RESUME) == Status.PAUSED
    host.tick(50)
    return delay


def test_those_are_all_the_states():
    codes = set()
    for state in STATES:
        host = Host(seed=1)
        host.reset()
        pause_in(host, state)
        codes.add(host.find("*.u_kmac_link.*.u_state_flop.*")[0].value())
        host.close()
    assert len(codes) == len(STATES) - 1, "two of them are Digest"


@every_state
@pytest.mark.parametrize("error", [ErrBits(0), ErrBits.LOOP], ids=["ecall", "error"])
def test_a_run_may_end_in_any_state_and_the_next_one_hashes(host, rng, state, error):
    held = pause_in(host, state)
    host.write(Reg.DMEM, not error)
    assert (host.run(Cmd.RESUME), host.err_bits) == (Status.IDLE, error), "the wipe does not wait"
    message = rng.randbytes(20)
    start_hash(host, rng, SHA3_256, message, 4)
    host.tick(300)
    set_delays(host, 30)
    (first, *others), digest = finish_hash(host, 4)
    assert (others, digest) == ([RSP_VALID, READY], hashlib.sha3_256(message).digest())
    assert first in ((0,) if held else (0, READY, RSP_VALID))


@every_state
@pytest.mark.parametrize("rma", [False, True], ids=["escalation", "rma"])
def test_a_lock_in_any_state_frees_the_kmac_block(host, state, rma):
    pause_in(host, state)
    host["rma_req" if rma else "escalate"] = LC_ON
    host.wait_for(Status.LOCKED)
    set_delays(host, 30)
    host.tick(400)
    assert kmac_is_free(host)
    assert host.fatal_cause == (0 if rma else Cause.LIFECYCLE_ESCALATION)


@pytest.mark.parametrize("state", ["idle", "digest waiting", "ended"])
def test_the_next_run_finds_the_registers_cleared(host, state):
    pause_in(host, state)
    host.write(Reg.DMEM, 1)
    host.run(Cmd.RESUME)
    host.tick(400)
    names = ("kmac_status", "kmac_cfg", "kmac_strb")
    reads = (f"csrrs x2, {name}, x0\nsw x2, {4 * i}(x0)\n" for i, name in enumerate(names))
    run(host, "".join(reads) + "ecall")
    assert host.read_bytes(Reg.DMEM, 12) == struct.pack("<3I", READY, 0, 0)


@every_state
def test_a_flipped_bit_of_the_links_control_locks(host, rng, state):
    """KMAC.FSM.SPARSE, KMAC.CTRL.REDUN"""
    pause_in(host, state)
    checkpoint = host.save()
    for register in host.find("*.u_kmac_link.*"):
        if not register.name.endswith("wsr_q"):
            host.restore(checkpoint)
            host.flip(register, rng.randrange(register.width))
            assert Cause.BAD_INTERNAL_STATE in host.lock_cause(), register.name


@pytest.mark.parametrize("share", [0, 1])
@pytest.mark.parametrize(
    ("use", "words"),
    [
        ("bn.wsrr w0, kmac_data_s{share}", 8),
        ("put kmac_ctrl, SEND", 8),
        ("put kmac_strb, 0xffff\nput kmac_ctrl, SEND", 4),
        ("nop", 0),
    ],
    ids=["read", "send", "send half", "none"],
)
def test_a_flipped_data_bit_locks_if_it_is_used(host, rng, share, use, words):
    """KMAC.DATA_REG.INTEGRITY"""
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    run(host, f"{MACROS}{STARTED}wfi\n{use.format(share=share)}\nawait READY\necall")
    (register,) = host.find(f"*.u_kmac_link.gen_shares[{share}].*wsr_q")
    checkpoint = host.save()
    for word in range(8):
        host.restore(checkpoint)
        host.flip(register, 39 * word + rng.randrange(39))
        host.run(Cmd.RESUME)
        assert host.fatal_cause == (Cause.REG_INTG_VIOLATION if word < words else 0), word


def test_the_port_carries_both_shares_apart_and_only_in_a_request(host, rng):
    shares = [rng.randbytes(32) for _ in range(2)]
    host.write_bytes(Reg.DMEM, b"".join(shares))
    writes = "".join(f"bn.lid x0, {32 * i}(x0)\nbn.wsrw kmac_data_s{i}, w0\n" for i in (0, 1))
    load(host, f"{MACROS}{STARTED}{writes}put kmac_ctrl, SEND\nawait READY\necall")
    (port,) = host.find("kmac_req")
    beats = []
    host.start()
    while not host["intr"]:
        pins = port.value()
        data = [(pins >> lsb & 2**64 - 1).to_bytes(8, "little") for lsb in (74, 10)]
        if pins >> 2 & 0xFF:
            beats += [] if data in beats else [data]
        else:
            assert all(share[1:] == bytes(7) for share in data)
        host.tick()
    assert [b"".join(share) for share in zip(*beats, strict=True)] == shares
