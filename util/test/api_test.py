# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Python API, where the vectors do not reach."""

import hashlib
import random
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44 as OTHER_DSA
from kyber_py.ml_kem import ML_KEM_512 as OTHER_KEM

from otbn_pqc import (
    ML_DSA_44,
    ML_DSA_65,
    ML_DSA_87,
    ML_KEM_512,
    PRE_HASHES,
    BackendError,
    Digest,
    InputError,
    Mu,
    Otbn,
    PrivateKey,
    PublicKey,
    SideloadedKey,
    WeakHashWarning,
)
from otbn_pqc.abi import CHUNK_SIZE, Application, KeySource, Operation
from otbn_pqc.backends.assembly import application_elf
from otbn_pqc.backends.interface import Request
from otbn_pqc.backends.sim import SimBackend

SEED = bytes(range(32))
PK, SK = OTHER_DSA.key_derive(SEED)
EK, DK = OTHER_KEM.key_derive(2 * SEED)
DSA_PUBLIC, DSA_PRIVATE = PublicKey(ML_DSA_44, PK), PrivateKey(ML_DSA_44, expanded=SK)
KEM_PUBLIC, KEM_PRIVATE = PublicKey(ML_KEM_512, EK), PrivateKey(ML_KEM_512, expanded=DK)


@pytest.mark.parametrize("size", [0, 1, CHUNK_SIZE - 1, CHUNK_SIZE, CHUNK_SIZE + 1, 3 * CHUNK_SIZE])
@pytest.mark.parametrize("piece", [1, 700, CHUNK_SIZE, 5000])
def test_chunks_do_not_depend_on_the_pieces(size, piece):
    data = random.Random(size).randbytes(size)
    pieces = [b"", *(data[i : i + piece] for i in range(0, size, piece)), b""]
    starts = range(0, max(size, 1), CHUNK_SIZE)
    expected = [(data[i : i + CHUNK_SIZE], i + CHUNK_SIZE < size) for i in starts]
    assert list(Request(Operation.SHA3_256, None, message=pieces).chunks()) == expected


@pytest.mark.parametrize("size", [0, 1, CHUNK_SIZE, CHUNK_SIZE + 1, 2 * CHUNK_SIZE])
def test_shake_output_of_any_size(otbn, size):
    assert otbn.shake128(b"abc", size) == hashlib.shake_128(b"abc").digest(size)


def test_a_seed_serves_as_a_private_key(otbn):
    signature = otbn.sign(PrivateKey(ML_DSA_44, SEED), b"abc", deterministic=True)
    assert signature == OTHER_DSA.sign(SK, b"abc", deterministic=True)
    secret, ciphertext = OTHER_KEM.encaps(EK)
    assert otbn.decapsulate(PrivateKey(ML_KEM_512, 2 * SEED), ciphertext) == secret


def test_randomness_is_fresh_unless_it_is_given(otbn):
    assert otbn.generate_key(ML_KEM_512) != otbn.generate_key(ML_KEM_512)
    assert otbn.encapsulate(KEM_PUBLIC) != otbn.encapsulate(KEM_PUBLIC)
    assert otbn.sign(DSA_PRIVATE, b"") != otbn.sign(DSA_PRIVATE, b"")


def test_a_sideloaded_key_signs_for_its_public_half(otbn):
    key = SideloadedKey(ML_DSA_44, (1 << 383, 5))
    public = otbn.sideloaded_public_key(key)
    assert OTHER_DSA.verify(public.data, b"abc", otbn.sign(key, b"abc"))
    assert public != otbn.sideloaded_public_key(SideloadedKey(ML_DSA_44, (1 << 383, 4)))


def test_results_neither_unpack_nor_show_their_secrets(otbn):
    pair, sent = otbn.generate_key(ML_KEM_512), otbn.encapsulate(KEM_PUBLIC)
    for result in (pair, sent):
        with pytest.raises(TypeError):
            _, _ = result
        assert "b'" not in repr(result) and 'b"' not in repr(result)


def test_a_call_that_needs_no_otbn_costs_nothing(otbn):
    for call in (
        lambda: otbn.check_key(DSA_PUBLIC),
        lambda: otbn.verify(DSA_PUBLIC, b"", signature=b""),
    ):
        otbn.sha3_256(b"")
        call()
        assert otbn.cost.otbn_cycles == 0


def test_a_cache_that_cannot_be_written_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.raises(BackendError, match="Not a directory; XDG_CACHE_HOME"):
        Otbn().sha3_256(b"")


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    other_application = application_elf(Application.MLKEM).read_bytes()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    elf = application_elf(Application.SHA3)
    image = elf.read_bytes()
    pad = image.index(SimBackend().machine(Application.SHA3).program.imem)
    flipped = image[:pad] + bytes([image[pad] ^ 0x80]) + image[pad + 1 :]
    for damaged in (flipped, image[:-40], b"", other_application):
        elf.write_bytes(damaged)
        assert Otbn().sha3_256(b"abc") == hashlib.sha3_256(b"abc").digest()
        assert elf.read_bytes() != damaged
    made = elf.stat().st_ino
    assert application_elf(Application.SHA3).stat().st_ino == made


def test_threads_get_their_own_secrets():
    sent = [OTHER_KEM.encaps(EK) for _ in range(24)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    with Otbn() as otbn, ThreadPoolExecutor(3) as threads:
        got = list(threads.map(lambda pair: otbn.decapsulate(KEM_PRIVATE, pair[1]), sent))
    sys.setswitchinterval(interval)
    assert got == [secret for secret, _ in sent]


def test_a_message_may_be_made_by_other_calls():
    otbn, leaves = Otbn(), [bytes([number]) for number in range(40)]
    inner = b"".join(hashlib.sha3_256(leaf).digest() for leaf in leaves)
    assert otbn.sha3_256(map(otbn.sha3_256, leaves)) == hashlib.sha3_256(inner).digest()


@pytest.mark.parametrize(
    ("parameters", "strong"),
    [
        (ML_DSA_44, [name for name in PRE_HASHES if "224" not in name]),
        (ML_DSA_65, ["SHA2-384", "SHA2-512", "SHA3-384", "SHA3-512", "SHAKE-256"]),
        (ML_DSA_87, ["SHA2-512", "SHA3-512", "SHAKE-256"]),
    ],
)
def test_a_weak_pre_hash_gets_a_warning_at_the_callers_line(otbn, parameters, strong):
    key = PublicKey(parameters, bytes(parameters.public_size))
    for name in PRE_HASHES:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            otbn.verify(key, Digest.of(name, b""), signature=b"")
        expected = [] if name in strong else [(WeakHashWarning, __file__)]
        assert [(each.category, each.filename) for each in caught] == expected


def test_a_fault_is_reported_and_the_next_call_works():
    backend = SimBackend()
    with pytest.raises(BackendError, match="KEY_INVALID"):
        backend.run(Request(Operation.KEYGEN, ML_KEM_512, key_source=KeySource.SIDELOAD))
    assert Otbn(backend).generate_key(ML_KEM_512, 2 * SEED).public == KEM_PUBLIC


def test_a_message_that_fails_halfway_leaves_otbn_usable(otbn):
    def failing():
        yield bytes(3 * CHUNK_SIZE)
        raise OSError("unplugged")

    with pytest.raises(OSError, match="unplugged"):
        otbn.sign(DSA_PRIVATE, failing())
    assert OTHER_DSA.verify(PK, b"abc", otbn.sign(DSA_PRIVATE, b"abc"))


def test_the_manuals_examples_run(capsys):
    page = (Path(__file__).parents[2] / "docs/command.md").read_text()
    for example in page.split("```python")[1:]:
        exec(example.partition("```")[0], {})
    assert int(capsys.readouterr().out) > 1000


def test_the_manuals_commands_follow_on_from_one_another(tmp_path):
    page = (Path(__file__).parents[2] / "docs/command.md").read_text()
    blocks = [each.partition("```")[0] for each in page.split("```sh")[1:]]
    script = "".join(each for each in blocks if " acvp " not in each and " bench " not in each)
    prelude = f'otbn-pqc() {{ "{sys.executable}" -m otbn_pqc "$@"; }}'
    subprocess.run(["bash", "-eo", "pipefail", "-c", prelude + script], cwd=tmp_path, check=True)
    assert (tmp_path / "sent").read_bytes() == (tmp_path / "received").read_bytes()
    assert (tmp_path / "again.pem").read_bytes() == (tmp_path / "pub.pem").read_bytes()


MISUSE = {
    "needs an ML-KEM key": lambda otbn: otbn.encapsulate(DSA_PUBLIC),
    "needs an ML-DSA key": lambda otbn: otbn.sign(KEM_PRIVATE, b""),
    "needs a private key": lambda otbn: otbn.sign(DSA_PUBLIC, b""),
    "needs a public key": lambda otbn: otbn.encapsulate(KEM_PRIVATE),
    "768 bytes, not 767": lambda otbn: otbn.decapsulate(KEM_PRIVATE, bytes(767)),
    "64 bytes, not 32": lambda otbn: otbn.generate_key(ML_KEM_512, SEED),
    "32 bytes, not 0": lambda otbn: otbn.encapsulate(KEM_PUBLIC, randomness=b""),
    "255 bytes, not 256": lambda otbn: otbn.sign(DSA_PRIVATE, b"", context=bytes(256)),
    "include the context": lambda otbn: otbn.sign(DSA_PRIVATE, Mu(bytes(64)), context=b"x"),
    "takes no randomness": lambda otbn: otbn.sign(
        DSA_PRIVATE, b"", deterministic=True, randomness=SEED
    ),
    "needs a sideloaded key": lambda otbn: otbn.sideloaded_public_key(DSA_PRIVATE),
    "not text": lambda otbn: otbn.sign(DSA_PRIVATE, "abc"),
    "64 bytes, not 31": lambda otbn: Digest("SHA2-512", bytes(31)),
    "'MD5' is not one of": lambda otbn: Digest.of("MD5", b""),
    "384 bits": lambda otbn: SideloadedKey(ML_DSA_44, (1 << 384, 0)),
    "not 1099511627776": lambda otbn: otbn.shake256(b"", 1 << 40),
    "key check": lambda otbn: otbn.encapsulate(PublicKey(ML_KEM_512, b"\xff" * 800)),
}


@pytest.mark.parametrize("cause", MISUSE)
def test_misuse_is_refused(otbn, cause):
    with pytest.raises(InputError, match=cause):
        MISUSE[cause](otbn)
