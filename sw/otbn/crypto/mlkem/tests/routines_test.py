# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Single routines, on inputs that whole operations cannot be steered to."""

import hashlib
import random

import pytest
from mlkem_cases import REFERENCES, Q, random_case
from polynomials import Place, extremes, polynomials

RING = REFERENCES[2].R
F, G = Place("H", 0), Place("H", 16)
BUFFER = "reencrypted_ct"


def prepare(host, k):
    """Set the registers that the entry point sets for a parameter set."""
    assert host.run(k, "OP_CHECK_PUBLIC", ek=random_case(k).ek) == "OK"


def rewind_factor(host):
    plain, twisted, base = map(host.register, ["x_plain", "x_twisted", "x_twisted_base"])
    host.machine[plain] = host.symbols["secrets"] + host.symbols["FACTOR"]
    host.machine[twisted] = host.machine[base]


def encode(fields, d):
    return sum(field << d * i for i, field in enumerate(fields)).to_bytes(32 * d, "little")


def compress(x, d):
    return ((x << d + 1) + Q) // (2 * Q) % (1 << d)


def test_ntt_of_extreme_coefficients(host):
    prepare(host, 2)
    for coefficients in extremes(Q):
        F.put(host, coefficients)
        rewind_factor(host)
        host.call("append_ntt")
        assert F.get(host) == [c % Q for c in RING(list(coefficients)).to_ntt().coeffs]


def test_inverse_ntt_of_extreme_coefficients(host):
    prepare(host, 2)
    for coefficients in extremes(Q):
        F.put(host, coefficients)
        host.call("inverse_ntt")
        expected = RING(list(coefficients), is_ntt=True).from_ntt().coeffs
        assert F.get(host) == [128 * c % Q for c in expected]


@pytest.mark.parametrize("field", [Q - 1, Q, 0xFFF])
def test_inner_product_of_extreme_coefficients(host, k, field):
    prepare(host, k)
    host.machine.write(BUFFER, encode([field] * 256, 12) * k)
    for coefficients in extremes(Q)[:5]:
        rewind_factor(host)
        for _ in range(k):
            F.put(host, [c % Q for c in RING(list(coefficients), is_ntt=True).from_ntt().coeffs])
            host.call("append_ntt")
        host.call("inner_product", x10=host.symbols[BUFFER])
        product = RING([field % Q] * 256, is_ntt=True) * RING(list(coefficients), is_ntt=True)
        assert F.get(host) == [k * c % Q for c in product.coeffs]


@pytest.mark.parametrize(
    ("routine", "k", "d"),
    [("encode_u", 3, 10), ("encode_u", 4, 11), ("encode_v", 3, 4), ("encode_v", 4, 5)],
)
def test_every_input_of_compress(host, routine, k, d):
    prepare(host, k)
    for coefficients in polynomials(range(Q)):
        G.put(host, coefficients)
        host.call(routine, x_stream=host.symbols[BUFFER])
        assert host.read(BUFFER, 32 * d) == encode([compress(x, d) for x in coefficients], d)


def test_every_input_of_compress_to_a_message(host):
    prepare(host, 2)
    for coefficients in polynomials(range(Q)):
        G.put(host, coefficients)
        host.call("encode_message")
        message = host.read(host.symbols["secrets"] + host.symbols["MESSAGE"], 32)
        assert message == encode([compress(x, 1) for x in coefficients], 1)


@pytest.mark.parametrize(
    ("routine", "result", "k", "d"),
    [("decode_u", F, 3, 10), ("decode_u", F, 4, 11), ("decode_v", G, 3, 4), ("decode_v", G, 4, 5)],
)
def test_every_input_of_decompress(host, routine, result, k, d):
    prepare(host, k)
    for fields in polynomials(range(1 << d)):
        host.machine.write(BUFFER, encode(fields, d))
        host.call(routine, x_stream=host.symbols[BUFFER])
        assert result.get(host) == [(2 * Q * y + (1 << d)) >> d + 1 for y in fields]


def reluctant_xof(seed, size):
    """Six blocks with nothing to accept, then thirty in which one candidate in twenty is below q,
    then SHAKE128."""
    rng = random.Random(seed)
    fields = [rng.randrange(Q, 4096) for _ in range(6 * 112)]
    fields += [rng.choice([Q - 1, rng.randrange(Q), *[Q, 0xFFF] * 19]) for _ in range(30 * 112)]
    prefix = sum(field << 12 * i for i, field in enumerate(fields)).to_bytes(36 * 168, "little")
    return (prefix + hashlib.shake_128(seed).digest(size))[:size]


def test_matrix_from_a_stream_that_rejects_for_many_blocks(host_with_xofs, monkeypatch):
    def stream(name, data, size):
        if name == "shake_128":
            return reluctant_xof(data, size)
        return hashlib.new(name, data).digest(size)

    case = random_case(2)
    host = host_with_xofs(stream)
    monkeypatch.setattr(case.reference, "_xof", lambda *parts: reluctant_xof(b"".join(parts), 8400))
    ek, dk = case.reference.key_derive(case.seed)
    assert ek != case.ek
    assert host.run(2, "OP_KEYGEN", "KEY_SEED", seed=case.seed) == "OK"
    assert host.read("dk", len(dk)) == dk
