# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Single routines, on inputs that whole operations cannot be steered to."""

import hashlib
import random
import struct
from types import SimpleNamespace

import pytest
from mlkem_cases import REFERENCES, Q, random_case

RING = REFERENCES[2].R
F, G = 0, 16
BUFFER = "reencrypted_ct"

# All at the bounds, then the bounds alternating at the distance of each layer's butterflies.
EXTREMES = [
    [0] * 256,
    [Q - 1] * 256,
    [(Q - 1) // 2] * 256,
    *([(Q - 1) * (i >> bit & 1 ^ flip) for i in range(256)] for bit in range(8) for flip in (0, 1)),
    *([(Q - 1) * (i == place) for i in range(256)] for place in (0, 1, 254, 255)),
]


def prepared(host, k):
    """The machine, with the registers that the entry point sets for a parameter set."""
    assert host.run(k, "OP_CHECK_PUBLIC", ek=random_case(k).ek) == "OK"
    return host.machine


def put(machine, first, coefficients):
    for i in range(16):
        lanes = struct.pack("<16H", *coefficients[16 * i : 16 * i + 16])
        machine[f"w{first + i}"] = int.from_bytes(lanes, "little")


def get(machine, first):
    data = b"".join(machine[f"w{first + i}"].to_bytes(32, "little") for i in range(16))
    return list(struct.unpack("<256H", data))


def encode(fields, d):
    return sum(field << d * i for i, field in enumerate(fields)).to_bytes(32 * d, "little")


def polynomials_of_all(limit):
    """Polynomials that hold every value below `limit` between them."""
    return [[(start + i) % limit for i in range(256)] for start in range(0, limit, 256)]


def compress(x, d):
    return ((x << d + 1) + Q) // (2 * Q) % (1 << d)


def test_ntt_of_extreme_coefficients(host):
    machine = prepared(host, 2)
    for coefficients in EXTREMES:
        put(machine, F, coefficients)
        machine.call("ntt")
        assert get(machine, F) == [c % Q for c in RING(list(coefficients)).to_ntt().coeffs]


def test_inverse_ntt_of_extreme_coefficients(host):
    machine = prepared(host, 2)
    for coefficients in EXTREMES:
        put(machine, F, coefficients)
        machine.call("inverse_ntt")
        expected = RING(list(coefficients), is_ntt=True).from_ntt().coeffs
        assert get(machine, F) == [128 * c % Q for c in expected]


@pytest.mark.parametrize("field", [Q - 1, Q, 0xFFF])
def test_inner_product_of_extreme_coefficients(host, k, field):
    machine, symbols = prepared(host, k), host.symbols
    machine.write(BUFFER, encode([field] * 256, 12) * k)
    for coefficients in EXTREMES[:5]:
        put(machine, F, coefficients)
        machine["x30"], machine["x31"] = symbols["secrets"] + symbols["FACTOR"], machine["x23"]
        for _ in range(k):
            machine.call("store_factor")
        machine.call("inner_product", x10=symbols[BUFFER])
        product = RING([field % Q] * 256, is_ntt=True) * RING(list(coefficients), is_ntt=True)
        assert get(machine, F) == [k * c % Q for c in product.coeffs]


@pytest.mark.parametrize(
    ("routine", "k", "d"),
    [("encode_u", 3, 10), ("encode_u", 4, 11), ("encode_v", 3, 4), ("encode_v", 4, 5)],
)
def test_every_input_of_compress(host, routine, k, d):
    machine = prepared(host, k)
    for coefficients in polynomials_of_all(Q):
        put(machine, G, coefficients)
        machine.call(routine, x8=host.symbols[BUFFER])
        assert machine.read(BUFFER, 32 * d) == encode([compress(x, d) for x in coefficients], d)


def test_every_input_of_compress_to_a_message(host):
    machine = prepared(host, 2)
    for coefficients in polynomials_of_all(Q):
        put(machine, G, coefficients)
        machine.call("encode_message")
        message = machine.read(host.symbols["secrets"] + host.symbols["MESSAGE"], 32)
        assert message == encode([compress(x, 1) for x in coefficients], 1)


@pytest.mark.parametrize(
    ("routine", "result", "k", "d"),
    [("decode_u", F, 3, 10), ("decode_u", F, 4, 11), ("decode_v", G, 3, 4), ("decode_v", G, 4, 5)],
)
def test_every_input_of_decompress(host, routine, result, k, d):
    machine = prepared(host, k)
    for fields in polynomials_of_all(1 << d):
        machine.write(BUFFER, encode(fields, d))
        machine.call(routine, x8=host.symbols[BUFFER])
        assert get(machine, result) == [(2 * Q * y + (1 << d)) >> d + 1 for y in fields]


def reluctant_xof(seed, size):
    """Six blocks with nothing to accept, then thirty in which one candidate in twenty is below q,
    then SHAKE128."""
    rng = random.Random(seed)
    fields = [rng.randrange(Q, 4096) for _ in range(6 * 112)]
    fields += [rng.choice([Q - 1, rng.randrange(Q), *[Q, 0xFFF] * 19]) for _ in range(30 * 112)]
    prefix = sum(field << 12 * i for i, field in enumerate(fields)).to_bytes(36 * 168, "little")
    return (prefix + hashlib.shake_128(seed).digest(size))[:size]


def test_matrix_from_a_stream_that_rejects_for_many_blocks(host, monkeypatch):
    def new_hash(name, data):
        if name == "shake_128":
            return SimpleNamespace(digest=lambda size: reluctant_xof(data, size))
        return hashlib.new(name, data)

    case = random_case(2)
    monkeypatch.setattr("otbnsim.keccak.hashlib", SimpleNamespace(new=new_hash))
    monkeypatch.setattr(case.reference, "_xof", lambda *parts: reluctant_xof(b"".join(parts), 8400))
    ek, dk = case.reference.key_derive(case.seed)
    assert ek != case.ek
    assert host.run(2, "OP_KEYGEN", "KEY_SEED", seed=case.seed) == "OK"
    assert host.read("dk", len(dk)) == dk
