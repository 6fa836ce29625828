# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""RND, URND and the sideload key."""

import struct

import pytest
from programs import enter, load, release, run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status


def store_wsrs(*names):
    reads = (f"bn.wsrr w0, {name}\nbn.sid x0, {32 * i}(x0)" for i, name in enumerate(names))
    return "\n".join([*reads, "ecall"])


def words(rng, count):
    return [rng.getrandbits(32) for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
def test_rnd_takes_eight_words_lowest_first(host, rng, seed):
    given = words(rng, 24)
    host.script_rnd(given)
    run(host, "csrrs x2, rnd, x0\nsw x2, 64(x0)\n" + store_wsrs("rnd", "rnd"))
    assert host.read_bytes(Reg.DMEM, 68) == struct.pack("<17I", *given[8:], given[0])
    assert (host["rnd.answers"], host.err_bits) == (24, 0)


def test_a_prefetch_fills_the_cache_once(host, rng):
    given = words(rng, 8)
    host.script_rnd(given)
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    prefetch = "csrrw x0, rnd_prefetch, x0\n"
    run(host, f"{prefetch}loopi 600, 1\nnop\n{prefetch}wfi\n" + store_wsrs("rnd"))
    host.tick(100)
    assert host["rnd.answers"] == 8
    host["rnd.stalled"] = 1
    assert host.run(Cmd.RESUME) == Status.IDLE
    assert host.read_bytes(Reg.DMEM, 32) == struct.pack("<8I", *given)


@pytest.mark.parametrize("unanswered", [False, True])
def test_a_run_gets_no_word_that_edn_gave_before_it(host, rng, unanswered):
    host["rnd.stalled"] = unanswered
    run(host, "csrrw x0, rnd_prefetch, x0\nloopi 600, 1\nnop\necall")
    given = words(rng, 8)
    host.script_rnd(given)
    load(host, store_wsrs("rnd"))
    host.start()
    host.tick(400)
    release(host)
    assert (host.finish(), host.err_bits) == (Status.IDLE, 0)
    assert host.read_bytes(Reg.DMEM, 32) == struct.pack("<8I", *given)


@pytest.mark.parametrize("ctrl", [0, Ctrl.SOFTWARE_ERRS_FATAL])
@pytest.mark.parametrize("position", [1, 7, 8, 15])
@pytest.mark.parametrize("error", [ErrBits.RND_REP_CHK_FAIL, ErrBits.RND_FIPS_CHK_FAIL])
def test_bad_entropy_stops_the_run_and_is_recoverable(host, rng, error, position, ctrl):
    """RND.BUS.CONSISTENCY, RND.RNG.DIGEST"""
    given = words(rng, 16)
    if error == ErrBits.RND_REP_CHK_FAIL:
        given[position] = given[position - 1]
    for index, word in enumerate(given):
        host.script_rnd([word], fips=(error, index) != (ErrBits.RND_FIPS_CHK_FAIL, position))
    host.write(Reg.CTRL, ctrl)
    host.write_bytes(Reg.DMEM, bytes(64))
    assert (run(host, store_wsrs("rnd", "rnd")), host.err_bits) == (Status.IDLE, error)
    assert host.read_bytes(Reg.DMEM + position // 8 * 32, 32) == bytes(32)
    assert (host.run(), host.err_bits) == (Status.IDLE, 0)
    assert (host["recov.handshakes"], host["fatal.handshakes"]) == (1, 0)


def test_urnd_is_reseeded_at_the_start_and_within_the_wipe(host):
    before = host["urnd.answers"]
    enter(host, Status.PAUSED)
    assert host["urnd.answers"] - before == 6
    host.run(Cmd.RESUME)
    assert host["urnd.answers"] - before == 12


def test_urnd_never_repeats_or_asks_for_rnd(host):
    values = []
    for _ in range(2):
        run(host, store_wsrs("urnd", "urnd", "urnd"))
        values += struct.unpack("<12Q", host.read_bytes(Reg.DMEM, 96))
    assert (len(set(values)), host["rnd.answers"]) == (24, 0)


def test_the_sideload_key_is_read_while_it_is_valid(host, rng):
    """KEY.SIDELOAD"""
    shares = rng.getrandbits(384), rng.getrandbits(384)
    host.set_sideload(*shares)
    run(host, store_wsrs("key_s0_l", "key_s0_h", "key_s1_l", "key_s1_h"))
    assert host.read_bytes(Reg.DMEM, 128) == b"".join(s.to_bytes(64, "little") for s in shares)
    host.set_sideload(*shares, valid=False)
    assert (host.run(), host.err_bits) == (Status.IDLE, ErrBits.KEY_INVALID)
