# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The soc backend and its firmware, in what the vectors do not reach."""

import hashlib
import math

import pytest
from kyber_py.ml_kem import ML_KEM_512 as ORACLE

from otbn_pqc import ML_DSA_44, ML_KEM_512, BackendError, InputError, Otbn, SideloadedKey
from otbn_pqc.abi import KeySource, Operation, Status
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.backends.interface import Request
from otbn_pqc.backends.soc import MAX_BUFFERED_BYTES, SocBackend
from otbn_pqc.bench.budgets import IBEX_BUDGET_PER_CALL, IBEX_BUDGET_PER_WORD


@pytest.fixture
def backend():
    return SocBackend(*soc_files())


@pytest.fixture
def soc(backend):
    with Otbn(backend) as otbn:
        yield otbn


def transfer_cycles(otbn):
    return otbn.cost.ibex_cycles - otbn.cost.otbn_cycles


@pytest.mark.parametrize(
    ("size", "digest_size"), [(0, 0), (0, 32), (31, 31), (5000, 32), (1, 3000)]
)
def test_short_and_streamed_transfers_keep_to_the_budget(soc, size, digest_size):
    assert soc.shake128(bytes(size), digest_size) == hashlib.shake_128(bytes(size)).digest(
        digest_size
    )
    words = math.ceil(size / 4) + math.ceil(digest_size / 4)
    assert 0 < transfer_cycles(soc) <= IBEX_BUDGET_PER_WORD * words + IBEX_BUDGET_PER_CALL


def test_checked_transfers_keep_to_their_budget(soc, backend):
    """The smallest sets come closest, since each transfer also has a cost of its own."""

    def check(cycles_per_word, *buffers):
        words = sum(math.ceil(size / 4) for size in buffers)
        assert transfer_cycles(soc) <= cycles_per_word * words + 2000

    backend.checked = True
    pair = soc.generate_key(ML_KEM_512, bytes(64))
    check(30, 64, 800, 1632)
    sent = soc.encapsulate(pair.public, randomness=bytes(32))
    check(70, 800, 32, 768, 32)
    assert soc.decapsulate(pair.private, sent.ciphertext) == sent.shared_secret
    check(70, 1632, 768, 32)
    pair = soc.generate_key(ML_DSA_44, bytes(32))
    check(30, 32, 1312, 2560)
    assert not soc.verify(pair.public, bytes(2048), signature=bytes(2420))
    check(70, 1312, 2048, 2420)


def test_only_a_cold_request_pays_for_the_load(soc, backend):
    costs = []
    for backend.cold in (False, False, True, True):
        soc.sha3_256(b"")
        costs.append(transfer_cycles(soc))
    assert max(costs[:2]) < min(costs[2:])


def test_a_sideloaded_key_and_a_long_message_cost_what_the_simulator_says(soc):
    key, message = SideloadedKey(ML_DSA_44, (3 << 380, 5)), bytes(range(256)) * 8 + b"!"
    with Otbn("sim") as sim:
        results = [
            (otbn.sign(key, message, randomness=bytes(32)), otbn.cost.otbn_cycles)
            for otbn in (soc, sim)
        ]
    assert results[0] == results[1]


def test_rnd_gives_each_process_fresh_keys(soc, backend):
    seeds = set()
    for _ in range(2):
        response = backend.run(Request(Operation.KEYGEN, ML_KEM_512))
        assert ORACLE.key_derive(response.outputs["seed"]) == (
            response.outputs["ek"],
            response.outputs["dk"],
        )
        seeds.add(response.outputs["seed"])
        soc.close()
    assert len(seeds) == 2


def test_a_refusal_in_mid_message_leaves_the_pipe_in_step(soc, backend):
    inputs = {"seed": bytes(32), "ctx": bytes(256)}
    request = Request(Operation.SIGN, ML_DSA_44, inputs, KeySource.SEED, message=[bytes(5000)])
    response = backend.run(request)
    assert (response.status, response.outputs) == (Status.BAD_CONTEXT, {})
    assert soc.sha3_256(b"") == hashlib.sha3_256().digest()


def test_the_next_request_works_after_an_error(soc, backend):
    def unreadable():
        yield bytes(3000)
        raise OSError("cannot read on")

    with pytest.raises(OSError, match="cannot read on"):
        backend.run(Request(Operation.SHA3_256, None, message=unreadable(), digest_size=32))
    with pytest.raises(BackendError, match="kPqcErrNoSideloadKey, ERR_BITS KEY_INVALID"):
        backend.run(Request(Operation.KEYGEN, ML_KEM_512, key_source=KeySource.SIDELOAD))
    with pytest.raises(InputError, match="has room for"):
        soc.shake256(b"", MAX_BUFFERED_BYTES + 1)
    assert soc.sha3_256(b"") == hashlib.sha3_256().digest()


def test_a_system_that_cannot_run_is_explained(tmp_path):
    model, firmware = soc_files()
    # Ibex starts at offset 128, and zeros are no instruction.
    image = firmware.read_bytes()
    (tmp_path / "illegal.bin").write_bytes(image[:128] + bytes(4) + image[132:])
    for files, cause in {
        (tmp_path / "absent", firmware): "absent: No such file",
        (model, tmp_path / "absent.bin"): "absent.bin: No such file",
        (model, tmp_path / "illegal.bin"): "Ibex trapped: mcause 0x2",
        (model, model): "not a firmware image",
    }.items():
        with pytest.raises(BackendError, match=cause):
            Otbn(SocBackend(*files)).sha3_256(b"")
