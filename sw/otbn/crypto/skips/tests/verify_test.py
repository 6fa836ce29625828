# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No skip in verification's windows gets STATUS_OK for a signature that only one check refuses.

Each signature is as near to a valid one as can be, so that one step of the check is all that stands
in its way. The status alone is judged, without the C library's own comparison.
"""

import random

import pytest
from app_host import flip
from forgeries import forge, verification_inputs
from mldsa_cases import REFERENCES
from slhdsa_cases import SMALL, case_of
from slhdsa_host import verifying
from targets import FULL, fresh_host, skip_each, status_is, successes
from windows import MLDSA_VERIFY, SLHDSA_VERIFY

from otbn_campaigns.faults import Window


def bad_signatures(k):
    """By name, functions that make them."""
    reference = REFERENCES[k]
    bound, omega, last = reference.gamma_1 - reference.beta, reference.omega, reference.l - 1

    def hints(indices, counts=None):
        return lambda: forge(k, indices=indices, counts=counts or [len(indices)] * k)

    def overwritten(make, offset, *values):
        def changed():
            sig = bytearray(make())
            start = len(sig) - k - omega + offset
            sig[start : start + len(values)] = values
            return bytes(sig)

        return changed

    signatures = {"z too large": lambda: forge(k, [(0, 9, bound)])}
    more = {
        "c-tilde's first bit": lambda: flip(forge(k), 0),
        "hints out of order": hints([9, 3]),
        "padding after the hints": overwritten(hints([3]), 1, 1),
        "c-tilde's last bit": lambda: flip(forge(k), 64 * k - 1),
        "z too small": lambda: forge(k, [(last, 255, -bound)]),
        "hints out of order, later": lambda: forge(k, indices=[0, 3, 9, 5, 200]),
        "a hint twice": hints([3, 9, 9]),
        "hint 0 twice": hints([0, 0]),
        "padding at the end": overwritten(hints([3]), omega - 1, 128),
        "padding of one byte": overwritten(hints(range(omega - 1)), omega - 1, 255),
        "counts out of order": overwritten(hints([3, 9]), omega + 1, 1),
        "a last count of 0": overwritten(hints([3, 9]), omega + k - 1, 0),
        "a count past omega": overwritten(hints(range(omega)), omega + k - 1, omega + 1),
    }
    return signatures | more if FULL else signatures


def mldsa_successes(k, name, protected):
    host = fresh_host("mldsa", protected)
    inputs = verification_inputs(k, bad_signatures(k)[name]())
    host.start(host.mode(k, "OP_VERIFY", "MSG_MU"), **inputs)
    seen = skip_each(host, MLDSA_VERIFY, lambda: status_is(host, "OK"), 20_000)
    assert status_is(host, "BAD_SIGNATURE")
    return successes(seen)


@pytest.mark.parametrize("name", bad_signatures(4))
@pytest.mark.parametrize("k", [4, 6, 8] if FULL else [4])
def test_mldsa(k, name):
    assert mldsa_successes(k, name, protected=True) == []


@pytest.mark.parametrize("name", list(bad_signatures(4))[:4])
def test_mldsa_without_its_second_checks(name):
    assert mldsa_successes(4, name, protected=False)


def test_a_skip_outside_the_windows_does_get_a_forgery_through():
    """The limit that the manual states. Without its challenge, verification ignores t1."""
    host, inputs = fresh_host("mldsa"), verification_inputs(4, forge(4))
    inputs["pk"] = inputs["pk"][:32] + random.Random(0).randbytes(4 * 320)
    host.start(host.mode(4, "OP_VERIFY", "MSG_MU"), **inputs)
    program = host.machine.program
    start, end = (program.symbols[name] for name in ("verify", "decide_norm"))
    target = f"{program.symbols['make_challenge']:#x}"
    (call,) = (pc for pc in range(start, end, 4) if program.disassemble(pc).endswith(target))
    window = Window([f"verify+{call - start}"], ["make_challenge"])
    assert successes(skip_each(host, window, lambda: status_is(host, "OK"), 20_000))
    assert status_is(host, "BAD_SIGNATURE")


def slhdsa_successes(params, name, protected):
    host, case = fresh_host("slhdsa", protected), case_of(params)
    changes, status = {
        "the root's first bit": ({"pk": flip(case.pk, 8 * params.n)}, "BAD_SIGNATURE"),
        "another message": ({"message": case.msg + b"!"}, "BAD_SIGNATURE"),
        "a byte too many": ({"signature": case.sig + b"\0"}, "BAD_LENGTH"),
        "R of the wrong length": ({"sig_len": params.n + 1}, "BAD_LENGTH"),
        "a part of the wrong length": ({}, "BAD_LENGTH"),
    }[name]
    signature = changes.get("signature", case.sig)
    if "pk" in changes:  # The digest covers the root, so sign for the changed one.
        signer = type(case)(params, case.seed)
        signer.pk_root = changes["pk"][params.n :]
        signature = changes["signature"] = signer.sig
    verifying(host, case, **changes)
    sent = host.symbols["scratch_start"] - 4  # a word that the application does not use
    host.machine.write_word(sent, params.n)

    def serve(machine):
        start = machine.read_word(sent)
        end = start + min(machine.read_word("part_len"), host.symbols["MAX_PART"])
        part, more = signature[start:end], end < len(signature)
        excess = name == "a part of the wrong length" and not more
        host.write(sig=part, sig_len=len(part) + excess, msg_next=int(more))
        machine.write_word(sent, end)

    seen = skip_each(host, SLHDSA_VERIFY, lambda: status_is(host, "OK"), 40_000, 8, serve=serve)
    assert status_is(host, status)
    return successes(seen)


SLHDSA_CASES = ["a byte too many"] + FULL * [
    "the root's first bit",
    "another message",
    "R of the wrong length",
    "a part of the wrong length",
]


@pytest.mark.parametrize("name", SLHDSA_CASES)
@pytest.mark.parametrize("params", SMALL if FULL else SMALL[:1], ids=str)
def test_slhdsa(params, name):
    assert slhdsa_successes(params, name, protected=True) == []


@pytest.mark.parametrize("name", SLHDSA_CASES[:2])
def test_slhdsa_without_its_second_checks(name):
    assert slhdsa_successes(SMALL[0], name, protected=False)
