# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Signatures that must be refused."""

import itertools
import random

import pytest
from app_host import flip
from slhdsa_cases import Case
from slhdsa_host import Run, verifying

from otbnsim.dmem import DMEM_BYTES


def test_a_valid_signature_gives_the_root(host, case):
    assert verifying(host, case).finish() == "OK"
    assert host.holds(root=case.pk_root.ljust(32, b"\0"))


def test_every_value_of_a_signature_counts(host, case):
    """R, each FORS secret and node, and on each layer each chain's value and each node."""
    n = case.params.n
    for value in range(len(case.sig) // n):
        bit = 8 * n * value + [0, 8 * n - 1, 8 * n // 2][value % 3]
        assert verifying(host, case, signature=flip(case.sig, bit)).finish() == "BAD_SIGNATURE"
        assert not host.holds(root=case.pk_root)


def test_each_end_of_the_root_is_compared(host, case):
    """The digest covers the key's root, so the signature is made for the changed key."""
    for bit in (0, 8 * case.params.n - 1):
        signer = Case(case.params, case.seed)
        signer.pk_root = flip(case.pk_root, bit)
        pk = case.pk_seed + signer.pk_root
        assert verifying(host, case, pk=pk, signature=signer.sig).finish() == "BAD_SIGNATURE"


def test_another_key_message_or_context(host, case):
    n = case.params.n
    for change in [
        *({"pk": flip(case.pk, bit)} for bit in (0, 8 * n - 1, 8 * n, 16 * n - 1)),
        {"message": flip(case.msg, 0)},
        {"message": case.msg + b"\0"},
        {"ctx": b""},
        {"ctx": case.ctx[:-1], "message": case.ctx[-1:] + case.msg},
    ]:
        assert verifying(host, case, **change).finish() == "BAD_SIGNATURE", change
    assert verifying(host, case, "MSG_INTERNAL").finish() == "BAD_SIGNATURE"


def test_a_signature_that_is_too_short_or_too_long(host, case):
    """A byte either way at the end of each part, where the missing byte is still in `sig` too."""
    ends = itertools.accumulate(case.params.part_sizes)
    sizes = {0, 2 * len(case.sig)} | {end + more for end in ends for more in (-1, 0, 1)}
    for size in sorted(sizes - {len(case.sig)}):
        assert verifying(host, case).finish() == "OK"
        signature = (2 * case.sig)[:size]
        assert verifying(host, case, signature=signature).finish() == "BAD_LENGTH", size
        assert host.read("root", case.params.n) not in (case.pk_root, bytes(case.params.n))


@pytest.mark.parametrize("extra", [1, 1 << 16, 1 << 31])
def test_a_part_that_is_longer_than_asked_for(host, case, extra):
    assert verifying(host, case, sig_len=case.params.n + extra).finish() == "BAD_LENGTH"
    run = verifying(host, case)
    assert run.step()
    run.serve()
    host.write(sig_len=host.machine.read_word("part_len") + extra)
    assert run.finish() == "BAD_LENGTH"


def test_a_standard_set_takes_exactly_its_size_and_keeps_none_of_it(host, standard):
    size = sum(standard.part_sizes)
    noise = random.Random(0).randbytes(size + 1)
    for more, status in ((-1, "BAD_LENGTH"), (0, "BAD_SIGNATURE"), (1, "BAD_LENGTH")):
        host.machine.write("mode", bytes(DMEM_BYTES - host.symbols["mode"]))
        inputs = {"pk": noise[: 2 * standard.n], "message": noise[:2048], "ctx": noise[:255]}
        run = Run(host, standard, "OP_VERIFY", signature=noise[: size + more], **inputs)
        assert run.finish() == status
        host.write(status=0, root=bytes(32))
        assert not any(host.read("mode", DMEM_BYTES - host.symbols["mode"]))


def test_nor_does_a_refused_mode(host, case):
    host.machine.write("mode", bytes(DMEM_BYTES - host.symbols["mode"]))
    assert verifying(host, case, "KEY_SEED").finish() == "BAD_MODE"
    host.write(status=0)
    assert not any(host.read("mode", DMEM_BYTES - host.symbols["mode"]))
