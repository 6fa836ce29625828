# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Key files, as they are meant to be and as they turn up."""

import base64
import contextlib
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otbn_pqc import (
    ML_DSA_44,
    ML_DSA_65,
    ML_KEM_512,
    PARAMETER_SETS,
    InputError,
    PrivateKey,
    PublicKey,
    dump_key,
    load_private_key,
    load_public_key,
)

rng = random.Random(1)
PUBLIC = PublicKey(ML_DSA_44, rng.randbytes(1312))
PRIVATE = PrivateKey(ML_DSA_44, rng.randbytes(32), rng.randbytes(2560))
PEM = dump_key(PUBLIC).decode()
HEX = PUBLIC.data.hex()
DER = dump_key(PUBLIC, "der")
SEED_DER = dump_key(PrivateKey(ML_DSA_44, PRIVATE.seed), "der")


def pem(label, der):
    body = base64.encodebytes(der).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n".encode()


def test_the_sizes_are_those_of_the_standards():
    sizes = [(p.public_size, p.expanded_size, p.output_size) for p in PARAMETER_SETS]
    assert sizes == [
        (800, 1632, 768),
        (1184, 2400, 1088),
        (1568, 3168, 1568),
        (1312, 2560, 2420),
        (1952, 4032, 3309),
        (2592, 4896, 4627),
    ]


@pytest.mark.parametrize("format", ["pem", "der", "raw", "hex"])
@pytest.mark.parametrize("parameters", PARAMETER_SETS, ids=str)
def test_keys_come_back_as_they_were_written(parameters, format):
    public = PublicKey(parameters, rng.randbytes(parameters.public_size))
    seed, expanded = rng.randbytes(parameters.seed_size), rng.randbytes(parameters.expanded_size)
    assert load_public_key(dump_key(public, format)) == public
    keys = [PrivateKey(parameters, expanded=expanded)]
    if format in ("pem", "der"):
        keys += [PrivateKey(parameters, seed), PrivateKey(parameters, seed, expanded)]
    for key in keys:
        assert load_private_key(dump_key(key, format)) == key
    bare = PrivateKey(parameters, seed)
    assert load_private_key(dump_key(bare, format), parameters) == bare


SAVED = {
    "pem with crlf": PEM.replace("\n", "\r\n").encode(),
    "pem with cr": PEM.replace("\n", "\r").encode(),
    "pem with a bom": PEM.encode("utf-8-sig"),
    "pem in utf-16": PEM.encode("utf-16"),
    "pem on one line": PEM.replace("\n", "").encode(),
    "pem indented": textwrap.indent(PEM, "    ").encode(),
    "pem among latin-1 text": f"Cl\xe9 de test\n\n{PEM}\nFin\n".encode("latin-1"),
    "pem after the private key": dump_key(PRIVATE) + PEM.encode(),
    "hex in upper case": HEX.upper().encode(),
    "hex wrapped with crlf": textwrap.fill(HEX, 61).replace("\n", "\r\n").encode(),
    "hex with a bom": HEX.encode("utf-8-sig"),
    "hex in utf-16": f"{HEX}\r\n".encode("utf-16"),
    "hex with 0x": f" 0x{HEX}\n\n".encode(),
    "hex with colons": PUBLIC.data.hex(":").encode(),
    "der in hex": DER.hex().encode(),
}


@pytest.mark.parametrize("contents", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(contents):
    assert load_public_key(contents) == PUBLIC


@pytest.mark.parametrize("start", [b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0", b"A\0", b"0x", b"\n"])
def test_a_raw_seed_that_starts_like_text_is_raw(start):
    seed = (start + PRIVATE.seed)[:32]
    assert load_private_key(seed, ML_DSA_44).seed == seed


def test_pkcs8_may_carry_attributes_and_the_public_key():
    body = b"\x02\x01\x01" + SEED_DER[5:] + b"\xa0\x00" + b"\x81\x82\x05\x21\x00" + PUBLIC.data
    der = b"\x30\x82" + len(body).to_bytes(2, "big") + body
    assert load_private_key(der) == PrivateKey(ML_DSA_44, PRIVATE.seed)


def der(tag, body):
    size = len(body)
    return bytes([tag, size] if size < 128 else [tag, 0x82, *size.to_bytes(2, "big")]) + body


def pkcs8(oid, key):
    *_, family, number = map(int, oid.split("."))
    algorithm = der(0x30, der(6, bytes.fromhex("60864801650304") + bytes([family, number])))
    return der(0x30, der(2, b"\0") + algorithm + der(4, key))


@pytest.mark.parametrize("parameters", PARAMETER_SETS, ids=str)
def test_older_layouts_of_pkcs8(parameters):
    # This seed would also pass for the newer layout of a shorter one.
    seed = der(0x80, rng.randbytes(parameters.seed_size - 2))
    expanded = PrivateKey(parameters, expanded=rng.randbytes(parameters.expanded_size))
    public = PublicKey(parameters, rng.randbytes(parameters.public_size))
    assert load_private_key(pkcs8(parameters.oid, seed)) == PrivateKey(parameters, seed)
    assert load_private_key(pkcs8(parameters.oid, expanded.expanded)) == expanded
    for pair in (expanded.expanded + public.data, der(4, expanded.expanded + public.data)):
        key = load_private_key(pem("PRIVATE KEY", pkcs8(parameters.oid, pair)))
        assert (key, key.stated_public) == (expanded, public)


ED25519 = bytes.fromhex("302a300506032b6570032100") + bytes(32)
BAD_PUBLIC = [
    (dump_key(PRIVATE), "is a PRIVATE KEY, not a PUBLIC KEY"),
    (dump_key(PRIVATE, "der"), "a private key, not a public key"),
    (dump_key(PRIVATE, "raw"), "a private key, not a public key"),
    (pem("CERTIFICATE", DER), "is a CERTIFICATE"),
    (pem("PUBLIC KEY", ED25519), "1.3.101.112, is neither ML-KEM nor ML-DSA"),
    (pem("PUBLIC KEY", DER[:-1]), "damaged"),
    (pem("PUBLIC KEY", DER + b"\0"), "damaged"),
    (DER.replace(b"\x04\x03\x11", b"\x04\x03\x12", 1), "has 1952 bytes, not 1312"),
    (2 * PEM.encode(), "2 PUBLIC KEY blocks"),
    (PEM[:-40].encode(), "no END line"),
    (PEM.replace("M", "!", 1).encode(), "not valid base64"),
    (HEX[:-1].encode(), "2623 digits"),
    (f"{HEX[:10]}O{HEX[11:]}".encode(), "after 10 digits"),
    (PUBLIC.data + b"\n", "1313 bytes"),
    (PRIVATE.seed, "a private key's seed, but no public key"),
]
BAD_PRIVATE = [
    (pem("ENCRYPTED PRIVATE KEY", SEED_DER), "encrypted"),
    (SEED_DER.replace(b"\x80\x20", b"\x81\x20", 1), "not a seed, an expanded key or both"),
    (SEED_DER.replace(b"\x02\x01\x00", b"\x02\x01\x07", 1), "version"),
    (PRIVATE.seed, "name the set"),
    (f"\u200b{PRIVATE.seed.hex()}".encode(), "ZERO WIDTH SPACE"),
    (dump_key(PRIVATE).replace(b"M", "\u041c".encode(), 1), "U.041C CYRILLIC"),
    (base64.b64encode(SEED_DER), "base64"),
    (der(0x30, SEED_DER[2:] + der(0x81, bytes(6))), "public key has 1312 bytes, not 5"),
    *((pkcs8(f"3.{number}", bytes(32)), "HashML-DSA's own key type") for number in (32, 33, 34)),
    *((pkcs8(f"3.{number}", bytes(64)), "HashSLH-DSA's own key type") for number in (35, 46)),
    *((pkcs8(f"3.{number}", bytes(64)), "SHA2 sets, .* no SHA-2 unit") for number in (20, 25)),
    (pkcs8("3.26", bytes(48)), "128s private key has 64 bytes, not 48"),
]


@pytest.mark.parametrize(
    ("load", "contents", "cause"),
    [(load_public_key, *bad) for bad in BAD_PUBLIC]
    + [(load_private_key, *bad) for bad in BAD_PRIVATE],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(load, contents, cause):
    with pytest.raises(InputError, match=cause):
        load(contents)


def test_the_named_set_must_be_the_keys():
    with pytest.raises(InputError, match="for ML-DSA-44, not ML-DSA-65"):
        load_public_key(DER, ML_DSA_65)


def test_64_hex_digits_are_never_taken_for_a_raw_seed():
    with pytest.raises(InputError, match="has 64 bytes, not 32"):
        load_private_key(b"ab" * 32, ML_KEM_512)
    with pytest.raises(InputError, match="not hex"):
        load_private_key(b"ab" * 31 + b"aO", ML_KEM_512)


def test_a_key_does_not_show_its_secret():
    assert repr(PRIVATE) == "PrivateKey(parameters=ML-DSA-44)"


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.sampled_from([DER, SEED_DER, dump_key(PRIVATE, "der")]),
    st.integers(0, 40),
    st.integers(0, 3),
    st.binary(max_size=10),
)
def test_damaged_der_raises_nothing_but_input_error(der, place, dropped, inserted):
    for load in (load_public_key, load_private_key):
        with contextlib.suppress(InputError):
            assert (
                load(der[:place] + inserted + der[place + dropped :]).parameters in PARAMETER_SETS
            )
