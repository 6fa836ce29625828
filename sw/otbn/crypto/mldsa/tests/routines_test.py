# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Single routines, on inputs that whole operations cannot be steered to."""

import hashlib
import io
import random

import pytest
from app_host import rows
from dilithium_py.utilities.utils import decompose, use_hint
from mldsa_cases import REFERENCES, Q, random_case
from polynomials import Place, extremes, polynomials

RING = REFERENCES[4].R
P = Place("I")


def prepared(host, k):
    """The machine, with the registers that the entry point sets for a parameter set."""
    host.machine.start(garbage_seed=k)
    host.call("select_set", x_k=k)
    return host.machine


def near(points, distance=2):
    return [(point + step) % Q for point in points for step in range(-distance, distance + 1)]


def test_ntts_of_extreme_coefficients(host):
    prepared(host, 4)
    for coefficients in extremes(Q):
        transformed = RING(list(coefficients)).to_ntt().coeffs
        P.put(host, coefficients)
        host.call("poly_ntt")
        assert P.get(host) == [c % Q for c in transformed]

        P.put(host, coefficients)
        host.call("poly_ntt_scaled", x10=host.symbols["scale_vector"])
        assert [256 * c % Q for c in P.get(host)] == [c % Q for c in transformed]

        P.put(host, coefficients)
        host.call("poly_intt")
        expected = RING(list(coefficients), is_ntt=True).from_ntt().coeffs
        assert P.get(host) == [256 * c % Q for c in expected]


@pytest.mark.parametrize("k", [4, 6])
def test_high_bits_and_use_hint_at_every_boundary(host, k):
    prepared(host, k)
    gamma2 = REFERENCES[k].gamma_2
    for values in polynomials(near(range(0, Q, gamma2))):
        P.put(host, values)
        host.call("poly_high_bits")
        assert P.get(host) == [decompose(r, 2 * gamma2, Q)[0] for r in values]
        for hint in (0, 1):
            P.put(host, values)
            host.write(hint_poly=P.layout.pack(*[hint] * 256))
            host.call("use_hints", x10=host.symbols["hint_poly"], x_out=host.symbols["sig"])
            assert P.get(host) == [use_hint(hint, r, 2 * gamma2, Q) for r in values]


def test_low_bits_range_equals_the_norm_check(host, k):
    """check_low_bits looks at m r mod q in place of LowBits(r)."""
    machine, reference = prepared(host, k), REFERENCES[k]
    m, low, high = (
        machine.read_word(machine[host.register("x_set")] + host.symbols[name])
        for name in ("SET_M", "SET_R0_LOW", "SET_R0_HIGH")
    )
    gamma2, beta = reference.gamma_2, reference.beta
    edges = [r + side for r in range(0, Q, gamma2) for side in (-beta, 0, beta)]
    for r in near(edges):
        rejected = abs(decompose(r, 2 * gamma2, Q)[1]) >= gamma2 - beta
        assert (low <= m * r % Q < high) == rejected, r


@pytest.mark.parametrize("place", [0, 7, 248, 255])
def test_norm_check_at_its_bound(host, place):
    machine, bound = prepared(host, 4), 1000
    for value, reaches in ((bound - 1, 0), (bound, 1), (Q - bound, 1), (Q - bound + 1, 0)):
        P.put(host, [value * (i == place) for i in range(256)])
        host.call("poly_norm_reaches", x10=bound)
        assert machine["x10"] == reaches


def test_adding_s2_wraps_both_ways(host, k):
    prepared(host, k)
    eta, rng = REFERENCES[k].eta, random.Random(k)
    for _ in range(4):
        values, s2 = rng.choices(near([0], eta), k=256), rng.choices(range(-eta, eta + 1), k=256)
        P.put(host, values)
        host.write(sk=RING(s2).bit_pack_s(eta))
        host.call("add_s2", x_packed=host.symbols["sk"], x_poly=host.symbols["work"])
        assert P.get(host) == [(a + b) % Q for a, b in zip(values, s2, strict=True)]


def test_power2round_at_every_boundary(host):
    prepared(host, 4)
    symbols = host.symbols
    for values in polynomials(near([0, *range(4096, Q, 8192)], 1)):
        P.put(host, values)
        host.call("pack_t", x_out=symbols["pk"], x_aux=symbols["sk"], x_poly=symbols["work"])
        t1, t0 = RING(values).power_2_round(13)
        assert (host.read("pk", 320), host.read("sk", 416)) == (t1.bit_pack_t1(), t0.bit_pack_t0())


def test_hint_count_at_omega(host, k):
    machine, omega, rng = prepared(host, k), REFERENCES[k].omega, random.Random(k)
    cycles = set()
    for count in (0, omega, omega + 1, 256, 256 * k):
        for places in (range(count), rng.sample(range(256 * k), count)):
            machine.write("hint_bitmaps", sum(1 << i for i in places).to_bytes(32 * k, "little"))
            cycles.add(host.call("too_many_hints"))
            assert machine["x10"] == (count > omega)
    assert len(cycles) == 1


@pytest.mark.parametrize("kappa", [0, 255, 256, 6999])
def test_mask_uses_both_bytes_of_its_nonce(host, k, kappa):
    machine, seed = prepared(host, k), random.Random(k).randbytes(64)
    machine["mod"], machine["acc"] = rows(seed)
    host.call("expand_mask", x_kappa=kappa)
    y = RING.sample_mask_polynomial(seed, 0, kappa, REFERENCES[k].gamma_1)
    assert (P.get(host), machine[host.register("x_kappa")]) == (
        [c % Q for c in y.coeffs],
        kappa + 1,
    )


@pytest.mark.parametrize(("t0", "rejected"), [(3967, 0), (3968, 1), (-3967, 0), (-3968, 1)])
def test_c_t0_at_its_bound(host, t0, rejected):
    """With c = 24, since 24 * 3968 is ML-DSA-44's gamma2."""
    machine, zero = prepared(host, 4), RING([0] * 256).bit_pack_t0()
    host.write(sk=random_case(4).sk[: -4 * 416] + 3 * zero + RING([0] * 255 + [t0]).bit_pack_t0())
    host.write(challenge=P.layout.pack(*[-24 * pow(256, -1, Q) % Q] * 256), w_vector=bytes(4096))
    host.call("make_hints", x_key=host.symbols["sk"], x_encrypted=0)
    assert machine["x10"] == rejected


def test_each_encrypted_polynomial_has_a_stream_of_its_own(host, k):
    machine, case, seed = prepared(host, k), random_case(k), bytes(range(64))
    machine["mod"], machine["acc"] = rows(seed)
    host.write(hidden_key=case.sk)
    host.call("encrypt_key", x_key=host.symbols["hidden_key"])
    offset, reference = 128, case.reference
    for size in [64 + 16 * reference.eta] * (reference.l + k) + [416] * k:
        address = host.symbols["sk"] + offset
        stream = hashlib.shake_256(seed + address.to_bytes(4, "little")).digest(size)
        plain = case.sk[offset : offset + size]
        assert host.read(address, size) == bytes(a ^ b for a, b in zip(plain, stream, strict=True))
        offset += size


def replace_reference_xofs(monkeypatch, stream):
    """Give dilithium-py's samplers `stream(name, input, size)`."""
    for bits in (128, 256):
        monkeypatch.setattr(
            f"dilithium_py.polynomials.polynomials.shake{bits}",
            lambda data, bits=bits: io.BytesIO(stream(f"shake_{bits}", data, 8000)),
        )


def test_keygen_from_streams_that_reject_for_many_blocks(host_with_xofs, k, monkeypatch):
    def stream(name, data, size):
        # ExpandA's inputs have 34 bytes and ExpandS's 66. Both reject bytes of all ones.
        prefix = b""
        if (name, len(data)) in (("shake_128", 34), ("shake_256", 66)):
            rng = random.Random(data)
            sparse = (rng.choice([rng.randbytes(3), *[b"\xff" * 3] * 9]) for _ in range(300))
            prefix = b"\xff" * 1008 + b"".join(sparse)
        return (prefix + hashlib.new(name, data).digest(size))[:size]

    case = random_case(k)
    host = host_with_xofs(stream)
    replace_reference_xofs(monkeypatch, stream)
    pk, sk = case.reference.key_derive(case.seed)
    assert pk != case.pk
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=case.seed) == "OK"
    assert host.holds(pk=pk, sk=sk)


@pytest.mark.parametrize("rejected", [0, 100, 127, 128, 129, 500])
def test_sample_in_ball_past_its_first_block(host_with_xofs, k, rejected, monkeypatch):
    def stream(name, data, size):
        real = hashlib.new(name, data).digest(size)
        return (real[:8] + b"\xff" * rejected + real[8:])[:size]

    host = host_with_xofs(stream)
    prepared(host, k)
    c_tilde = random.Random(rejected).randbytes(8 * k)
    replace_reference_xofs(monkeypatch, stream)
    host.write(c_tilde=c_tilde)
    scale = host.symbols["scale_sign_challenge"]
    host.call("make_challenge", x10=host.symbols["c_tilde"], x15=scale)
    c_hat = RING.sample_in_ball(c_tilde, REFERENCES[k].tau).to_ntt().coeffs
    assert [-256 * c % Q for c in P.get(host)] == [c % Q for c in c_hat]
