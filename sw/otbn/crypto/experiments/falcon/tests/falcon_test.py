# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Falcon verification on the simulator, against pqcrypto's."""

import importlib
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from app_host import Host, elf_paths, flip
from falcon_cases import FALCON_512, FALCON_1024, MESSAGE, Q, norm_of, solve, with_norm

BUDGETS = {512: 41_000, 1024: 88_000}
CHUNK = 1024


class Verifier:
    """One parameter set's image, and pqcrypto's code for the same set."""

    def __init__(self, parameters):
        self.parameters = parameters
        self.host = Host(*elf_paths(f"FALCON{parameters.n}_ELF"))
        self.oracles = {
            form: importlib.import_module(f"pqcrypto.sign.{name}_{parameters.n}")
            for form, name in [("compressed", "falcon"), ("padded", "falcon_padded")]
        }

    def start(self, key, signature, length):
        """DMEM is as just loaded, so it is a fault to read a row that the inputs do not reach."""
        self.host.machine.reload()
        self.host.write(status=0, pk=key + b"\xff" * 31, sig_len=length)
        self.host.write(sig=signature + b"\xff" * (-len(signature) % 32))
        self.host.machine.start(garbage_seed=length)

    def __call__(self, key, signature, message=MESSAGE):
        """OTBN's status, once pqcrypto has agreed with it."""
        self.start(key, signature, len(signature))
        chunks = [message[i : i + CHUNK] for i in range(0, len(message), CHUNK)]
        status = self.host.stream(chunks or [b""])
        expected = self.oracles["compressed"].verify(key, message, signature)
        assert (status == "OK") == expected, f"{key.hex()} {signature.hex()} {message.hex()}"
        return status

    def check(self, case):
        return self(case.key, case.signature)


@pytest.fixture(scope="module", params=[FALCON_512, FALCON_1024], ids=lambda p: str(p.n))
def parameters(request):
    return request.param


@pytest.fixture(scope="module")
def verify(parameters):
    return Verifier(parameters)


@pytest.fixture
def rng(request):
    return random.Random(request.node.name)


@pytest.fixture
def case(parameters, verify, rng):
    """A valid case that is shorter than a padded signature."""
    valid = solve(parameters, rng)
    assert verify.check(valid) == "OK"
    assert len(valid.signature) < parameters.padded_bytes - 1
    return valid


def changed(items, index, value):
    return [*items[:index], value, *items[index + 1 :]]


def places(parameters):
    """Indices that reach each lane, the first row and the last."""
    return [0, 9, 18, 27, 260, 269, 278, parameters.n - 1]


@pytest.mark.parametrize("form", ["compressed", "padded"])
def test_signatures_of_pqcrypto(parameters, verify, rng, form):
    # pqcrypto takes no seed, so a failure prints its inputs.
    signer = verify.oracles[form]
    key, secret = signer.generate_keypair()
    for size in [32, 32, 32, 0, 95, 96, 97, CHUNK, 2 * CHUNK + 1]:
        message = rng.randbytes(size)
        signature = signer.sign(secret, message)
        assert form == "compressed" or len(signature) == parameters.padded_bytes
        assert verify(key, signature, message) == "OK"
        assert size != 32 or verify.host.machine.cycles <= BUDGETS[parameters.n]
        assert verify(key, signature, message + b"\0") == "BAD_SIGNATURE"


@pytest.mark.parametrize(("excess", "status"), [(-1, "OK"), (0, "OK"), (1, "BAD_SIGNATURE")])
@pytest.mark.parametrize("share_of_s2", [0.001, 0.5, 0.999])
def test_norms_at_the_bound(parameters, verify, rng, share_of_s2, excess, status):
    n, norm = parameters.n, parameters.bound + excess
    s2 = with_norm(n, int(norm * share_of_s2), rng)
    s1 = with_norm(n, norm - norm_of(s2), rng)
    assert verify.check(solve(parameters, rng, s1, s2)) == status


@pytest.mark.parametrize(("excess", "status"), [(0, "OK"), (1, "BAD_SIGNATURE")])
def test_a_norm_at_the_bound_in_one_lane(parameters, verify, rng, excess, status):
    n = parameters.n
    s1, s2 = [0] * n, [0] * n
    s1[5::8], s2[5] = with_norm(n // 8, parameters.bound + excess - 1, rng), 1
    assert verify.check(solve(parameters, rng, s1, s2)) == status


@pytest.mark.parametrize("stride", [1, 8], ids=["all lanes", "one lane"])
def test_a_norm_that_is_small_modulo_2_to_the_32(parameters, verify, rng, stride):
    n = parameters.n
    large = range(0, n, min(stride, n // 128))[:114]
    s1, s2 = [6144 * (i in large) for i in range(n)], [1] + [0] * (n - 1)
    assert norm_of(s1 + s2) % 2**32 < parameters.bound < 2**32 < norm_of(s1 + s2)
    assert verify.check(solve(parameters, rng, s1, s2)) == "BAD_SIGNATURE"


@pytest.mark.parametrize("value", [-6144, 6144])
@pytest.mark.parametrize(("excess", "status"), [(0, "OK"), (1, "BAD_SIGNATURE")])
def test_the_largest_coefficient_of_s1(rng, value, excess, status):
    # Its square is within the bound of Falcon-1024 alone.
    def s1(s2):
        return [value, *with_norm(1023, FALCON_1024.bound + excess - norm_of([value, *s2]), rng)]

    assert Verifier(FALCON_1024).check(solve(FALCON_1024, rng, s1)) == status


def test_the_largest_magnitudes_of_s2(parameters, verify, rng):
    # Each of these keeps the norm within the bound, so only the decoder can refuse it.
    for index in places(parameters):
        for size, status in [(2047, "OK"), (2048, "BAD_SIGNATURE"), (3500, "BAD_SIGNATURE")]:
            fixed = {index: rng.choice([-size, size])}
            assert verify.check(solve(parameters, rng, fixed=fixed)) == status


def test_the_longest_code_at_each_offset_in_a_byte(parameters, verify, rng):
    for zeros in range(8):
        assert verify.check(solve(parameters, rng, fixed={0: 128 * zeros, 1: -2047})) == "OK"


def test_minus_zero(parameters, verify, rng):
    case = solve(parameters, rng, fixed=dict.fromkeys(places(parameters), 0) | {1: -128})
    assert verify.check(case) == "OK"
    for index in places(parameters):
        damaged = replace(case, codes=changed(case.codes, index, "100000001"))
        assert verify.check(damaged) == "BAD_SIGNATURE"


def test_spare_bits(parameters, verify, rng):
    sizes, seen = [rng.randrange(128) for _ in range(parameters.n)], set()
    for zeros in range(8):
        case = solve(parameters, rng, s2=sizes, fixed={0: 128 * zeros})
        seen.add(case.spare_bits)
        last = 8 * (len(case.signature) - 1)
        for signature in case.signature, case.signature.ljust(parameters.padded_bytes, b"\0"):
            assert verify(case.key, signature) == "OK"
            for bit in {0, case.spare_bits - 1} if case.spare_bits else []:
                assert verify(case.key, flip(signature, last + bit)) == "BAD_SIGNATURE"
        assert verify(case.key, case.signature + b"\0") == "BAD_SIGNATURE"
        assert verify(case.key, case.signature[:-1]) == "BAD_SIGNATURE"
    assert seen == set(range(8))


def test_padding(parameters, verify, case):
    size = parameters.padded_bytes
    for length in size - 1, size + 1, parameters.max_bytes:
        assert verify(case.key, case.signature.ljust(length, b"\0")) == "BAD_SIGNATURE"
    padded = case.signature.ljust(size, b"\0")
    for bit in 8 * len(case.signature), 8 * len(case.signature) + 7, 8 * size - 8, 8 * size - 1:
        assert verify(case.key, flip(padded, bit)) == "BAD_SIGNATURE"


@pytest.mark.parametrize("over", [0, 1])
def test_codes_that_fill_the_padded_length_or_pass_it(parameters, verify, rng, over):
    n, size = parameters.n, parameters.padded_bytes
    each, more = divmod(8 * (size - 41) - 9 * n + over, n)
    case = solve(parameters, rng, s2=[128 * (each + (i < more)) for i in range(n)])
    assert len(case.signature) == size + over
    assert verify.check(case) == "OK"
    assert verify(case.key, case.signature[:size]) == ("BAD_SIGNATURE" if over else "OK")


def test_bytes_past_the_length_are_not_used(verify, case):
    verify.start(case.key, case.signature + bytes(32), len(case.signature) - 1)
    assert verify.host.send(MESSAGE) == "BAD_SIGNATURE"


def test_running_out_of_bits(parameters, verify, case):
    for length in 0, 1, 41, 42, 48, 64, 65, 300:
        assert verify(case.key, case.signature[:length]) == "BAD_SIGNATURE"
    # No 1 at all, the shortest codes, and codes so long that the string ends early.
    for body in b"\0", b"\xff", b"\0\0\1", b"\0\0\0\1":
        signature = (case.signature[:41] + body * parameters.max_bytes)[: parameters.max_bytes]
        assert verify(case.key, signature) == "BAD_SIGNATURE"


def test_lengths_beyond_the_buffer(parameters, verify, case):
    # The last is the right length once it is counted in bits.
    for length in parameters.max_bytes + 1, 2**31, 2**32 - 1, 2**29 + len(case.signature):
        verify.start(case.key, case.signature, length)
        assert verify.host.send(MESSAGE) == "BAD_SIGNATURE"


def test_headers(verify, case):
    for bit in range(8):
        assert verify(flip(case.key, bit), case.signature) == "BAD_KEY"
        assert verify(case.key, flip(case.signature, bit)) == "BAD_SIGNATURE"


def test_a_key_coefficient_must_be_below_q(parameters, verify, case):
    for index in places(parameters):
        for value, status in [(Q - 1, "BAD_SIGNATURE"), (Q, "BAD_KEY"), (2**14 - 1, "BAD_KEY")]:
            assert verify.check(replace(case, h=changed(case.h, index, value))) == status


def test_a_flipped_bit(verify, case, rng):
    nonce_ends = [8 * 1, 8 * 31 + 7, 8 * 32, 8 * 40 + 7]
    for bit in nonce_ends:
        assert verify(case.key, flip(case.signature, bit)) == "BAD_SIGNATURE"
    for _ in range(10):
        bit = rng.randrange(8 * len(case.signature))
        assert verify(case.key, flip(case.signature, bit)) == "BAD_SIGNATURE"


def test_a_bad_chunk_of_the_message(verify, case):
    verify.start(case.key, case.signature, len(case.signature))
    assert verify.host.send(MESSAGE, "NEXT_ABORT") == "ABORTED"
    verify.start(case.key, case.signature, len(case.signature))
    verify.host.write(msg_len=CHUNK + 1, msg_next=0)
    assert verify.host.resume() == "BAD_LENGTH"


def test_cycles(parameters, verify):
    """The budget holds for the longest valid signature too, and the manual's figures are true."""
    n, rng = parameters.n, random.Random(0)
    typical = [round(rng.gauss(0, 166)) for _ in range(n)]
    # Each 128 of a magnitude is a bit more, and equal magnitudes buy the most of those.
    threes = (parameters.bound // 128**2 - 4 * n) // (9 - 4)
    longest = [128 * (3 if i < threes else 2) for i in range(n)]

    cycles = []
    for s2 in typical, longest:
        assert verify.check(solve(parameters, rng, [0] * n, s2)) == "OK"
        cycles.append(verify.host.machine.cycles)
    assert max(cycles) <= BUDGETS[n]
    row = re.search(rf"^\| Falcon-{n} \|(.*)", Path(os.environ["MANUAL"]).read_text(), re.M)
    assert [cell.strip() for cell in row[1].split("|")[:2]] == [f"{c:,}" for c in cycles]
