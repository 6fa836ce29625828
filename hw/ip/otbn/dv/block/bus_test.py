# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The TL-UL port and the memory windows."""

import struct
import zlib
from dataclasses import replace

import pytest
from programs import enter, release, run
from tlul import GET, MUBI_TRUE, PUT_FULL, PUT_PARTIAL, Request, check_bits

from otbn_tools.registers import Cmd, FatalAlertCause, Reg, Status

WINDOW = 16384


def test_check_bits_match_the_published_example():
    assert check_bits(0x73) == 0x42


def test_both_windows_hold_every_word(host, rng):
    images = {base: rng.randbytes(WINDOW) for base in (Reg.IMEM, Reg.DMEM)}
    host["bus_gap_percent"] = host["bus_stall_percent"] = 0
    start = host["cycle"]
    for base, image in images.items():
        host.write_bytes(base, image)
    assert {base: host.read_bytes(base, WINDOW) for base in images} == images
    assert host["cycle"] - start <= WINDOW + 8, "one word a cycle"


@pytest.mark.parametrize("stall_percent", [0, 50, 90])
def test_mixed_traffic_keeps_its_order_under_back_pressure(host, rng, stall_percent):
    host["bus_gap_percent"], host["bus_stall_percent"] = 10, stall_percent
    places = [base + 4 * word for base in (Reg.IMEM, Reg.DMEM) for word in (0, 1, 8, 4095)]
    held, requests, expected = {Reg.STATUS: 0, 0x2C: 0xFFFFFFFF}, [], []
    for source in range(600):
        if rng.random() < 0.4:
            address = rng.choice(places)
            held[address] = rng.getrandbits(32)
            requests.append(Request(PUT_FULL, address, held[address], source=source % 256))
            expected.append((0, False, True))
        else:
            address = rng.choice(list(held))
            requests.append(Request(GET, 0x41130000 + address, source=source % 256))
            expected.append((held[address], address == 0x2C, True))
    assert [(r.data, r.error, r.data_ok) for r in host.exchange(requests)] == expected


REFUSED = {
    "past the registers": Request(GET, 0x2C),
    "below IMEM": Request(PUT_FULL, 0x3FFC),
    "scratch read": Request(GET, 0xC000),
    "scratch write": Request(PUT_FULL, 0xFFFC),
    "opcode": Request(2, Reg.LOAD_CHECKSUM, 1),
    "size": Request(GET, Reg.STATUS, size=3),
    "word alignment": Request(GET, Reg.STATUS + 2),
    "half-word alignment": Request(GET, Reg.STATUS + 1, size=1, mask=0x6),
    "mask beyond the size": Request(GET, Reg.STATUS, size=0, mask=0x3),
    "full write with a partial mask": Request(PUT_FULL, Reg.CTRL, 1, mask=0x1),
    "fetch": Request(GET, Reg.IMEM, instr_type=MUBI_TRUE),
    "invalid instr_type": Request(GET, Reg.STATUS, instr_type=0),
    "CTRL without its byte": Request(PUT_PARTIAL, Reg.CTRL, 1, mask=0xE),
    "part of ERR_BITS": Request(PUT_PARTIAL, Reg.ERR_BITS, mask=0x3),
    "part of LOAD_CHECKSUM": Request(PUT_PARTIAL, Reg.LOAD_CHECKSUM, 1, mask=0x7),
    "part of a DMEM word": Request(PUT_PARTIAL, Reg.DMEM, 1, mask=0x7),
    "an IMEM byte": Request(PUT_FULL, Reg.IMEM, 1, size=0, mask=0x1),
}


def test_bad_requests_get_an_error_and_change_nothing(host):
    host.write(Reg.IMEM, 5)
    host.write(Reg.DMEM, 6)
    watched = (Reg.IMEM, Reg.DMEM, Reg.CTRL, Reg.LOAD_CHECKSUM, Reg.STATUS, Reg.FATAL_ALERT_CAUSE)
    before = [host.read(address) for address in watched]
    for name, request in REFUSED.items():
        (response,) = host.exchange([request])
        assert (response.error, response.data, response.data_ok) == (True, 0xFFFFFFFF, True), name
        assert [host.read(address) for address in watched] == before, name


def test_narrow_accesses_that_are_allowed(host):
    host.write(Reg.DMEM, 0x11223344)
    responses = host.exchange(
        [
            Request(PUT_FULL, Reg.CTRL, 3, size=0, mask=0x1),
            Request(PUT_PARTIAL, Reg.ERR_BITS, mask=0x7),
            Request(PUT_PARTIAL, Reg.DMEM + 4, 9),
            Request(GET, Reg.DMEM + 2, size=1, mask=0xC),
        ]
    )
    assert not any(response.error for response in responses)
    assert (host.read(Reg.CTRL), host.read(Reg.DMEM + 4), responses[3].data) == (3, 9, 0x11223344)


@pytest.mark.parametrize(
    "bit",
    [1, 7, 8, 14, 15, 24, 55, 56, 60, 91, 105],
    ids=[
        "data_intg0",
        "data_intg6",
        "cmd_intg0",
        "cmd_intg6",
        "type",
        "data0",
        "data31",
        "mask",
        "addr0",
        "addr31",
        "op",
    ],
)
def test_a_flipped_request_bit_is_fatal(host, bit):
    """BUS.INTEGRITY"""
    (response,) = host.transfer([replace(Request(PUT_FULL, Reg.CTRL, 1), flip=1 << bit)])
    assert response.error
    assert host.lock_cause() == FatalAlertCause.BUS_INTG_VIOLATION
    assert host.read(Reg.CTRL) == 0


def test_load_checksum_matches_the_published_example(host):
    for address, word, checksum in (
        (Reg.IMEM, 0x00500113, 0x2F5574A4),
        (Reg.IMEM + 4, 0x73, 0x89CA8717),
        (Reg.DMEM + 0x20, 0x12345678, 0xA3D3F648),
    ):
        host.write(address, word)
        assert host.read(Reg.LOAD_CHECKSUM) == checksum


@pytest.mark.parametrize("state", [Status.IDLE, Status.PAUSED])
def test_load_checksum_follows_writes_and_ignores_reads(host, rng, state):
    """WRITE.MEM.INTEGRITY"""
    enter(host, state)
    checksum = rng.getrandbits(32)
    host.write(Reg.LOAD_CHECKSUM, checksum)
    for _ in range(40):
        is_imem = state == Status.IDLE and rng.random() < 0.5
        index, word = rng.randrange(4096), rng.getrandbits(32)
        address = (Reg.IMEM if is_imem else Reg.DMEM) + 4 * index
        host.write(address, word)
        assert host.read(address) == word
        checksum = zlib.crc32(struct.pack("<IH", word, is_imem << 15 | index), checksum)
    assert host.read(Reg.LOAD_CHECKSUM) == checksum


def test_scratch_is_apart_from_the_window(host):
    """DATA.MEM.SW_NOACCESS"""
    host.write(Reg.DMEM, 1)
    program = "li x2, 0x4000\nli x3, 7\nsw x3, 0(x2)\nlw x4, 0(x2)\nsw x4, 4(x0)\necall"
    assert run(host, program) == Status.IDLE
    assert (host.read(Reg.DMEM), host.read(Reg.DMEM + 4)) == (1, 7)


ILLEGAL, NO_KEY = FatalAlertCause.ILLEGAL_BUS_ACCESS, FatalAlertCause.BAD_INTERNAL_STATE


@pytest.mark.parametrize("opcode", [GET, PUT_FULL])
@pytest.mark.parametrize(
    ("state", "window", "cause"),
    [
        (Status.BUSY_EXECUTE, Reg.IMEM, ILLEGAL),
        (Status.BUSY_EXECUTE, Reg.DMEM, ILLEGAL),
        (Status.BUSY_SEC_WIPE_INT, Reg.IMEM, ILLEGAL),
        (Status.BUSY_SEC_WIPE_INT, Reg.DMEM, ILLEGAL),
        (Status.PAUSED, Reg.IMEM, ILLEGAL),
        (Status.BUSY_SEC_WIPE_DMEM, Reg.DMEM, NO_KEY),
        (Status.BUSY_SEC_WIPE_IMEM, Reg.IMEM, NO_KEY),
        (Status.LOCKED, Reg.IMEM, FatalAlertCause.LIFECYCLE_ESCALATION),
        (Status.LOCKED, Reg.DMEM, FatalAlertCause.LIFECYCLE_ESCALATION),
    ],
    ids=lambda value: value.name,
)
def test_a_closed_memory_reads_zero_and_drops_writes(host, state, window, cause, opcode):
    host.write(window + 256, 0x600DF00D)
    enter(host, state)
    host.tick(10)
    (cells,) = host.find(f"u_{window.name.lower()}.*.mem")
    before = cells.raw(), host.read(Reg.LOAD_CHECKSUM)
    (response,) = host.exchange([Request(opcode, window + 256, 0xBAD)])
    assert (response.data, response.error, response.data_ok) == (0, False, True)
    release(host)
    assert host.lock_cause() == cause
    assert (cells.raw(), host.read(Reg.LOAD_CHECKSUM)) == before


def test_one_memory_is_open_while_the_other_awaits_its_key(host):
    host["otp.stalled"] = 1
    host.start(Cmd.SEC_WIPE_DMEM)
    host.write(Reg.IMEM, 0x73)
    assert (host.read(Reg.IMEM), host.status) == (0x73, Status.BUSY_SEC_WIPE_DMEM)
