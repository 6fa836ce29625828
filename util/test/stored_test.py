# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What users have stored still opens. The files in stored/ are never made again."""

import base64
import hashlib
import json
from pathlib import Path

import pytest

from otbn_pqc import ML_DSA_44, ML_KEM_512, MaskedKey, Shares, join, join_key, load_private_key

STORED = Path(__file__).with_name("stored")
SECRET = "c37d1a4ad2816cc40f9216cee92dba5d4f2f0482acec1ee2e1af9706a833a222"
SETS = {"mlkem": "512", "mldsa": "44", "slhdsa": "128f"}
# The raw key is the end of the DER, and has this many bytes.
RAW_SIZES = {
    "mlkem": {"seed": 64, "expanded": 1632, "both": 1632, "public": 800},
    "mldsa": {"seed": 32, "expanded": 2560, "both": 2560, "public": 1312},
    "slhdsa": {"expanded": 64, "public": 32},
}

each_format = pytest.mark.parametrize("format", ["pem", "der", "raw", "hex"])
each_form = pytest.mark.parametrize("form", ["seed", "expanded", "both"])


def key(family, form, format):
    """Write a stored key in a format, without the code under test, and return its flags."""
    pem = (STORED / f"{family}-{form}.pem").read_bytes()
    der = base64.b64decode(pem.split(b"-----")[2])
    raw = der[-RAW_SIZES[family][form] :]
    Path(form).write_bytes({"pem": pem, "der": der, "raw": raw, "hex": raw.hex().encode()}[format])
    flags = f"--public {form}" if form == "public" else f"--private {form}"
    return f"{flags} --set {SETS[family]}" if len(raw) <= 64 and format in ("raw", "hex") else flags


@each_format
@each_form
def test_an_mlkem_key_opens_its_ciphertext(command, form, format):
    words = f"mlkem decaps {key('mlkem', form, format)} --secret - --format hex --ciphertext"
    assert command(words, STORED / "mlkem-ciphertext.hex") == (0, f"{SECRET}\n", "")


@each_format
def test_an_mlkem_public_key_makes_a_secret_for_its_owner(command, format):
    rest = "--ciphertext ct --secret - --format hex"
    sent = command(f"mlkem encaps {key('mlkem', 'public', format)} {rest}")
    got = command(f"mlkem decaps {key('mlkem', 'seed', 'pem')} {rest}")
    assert (got, len(got.out)) == (sent, 65)


@each_format
def test_an_mldsa_signature_verifies(command, format):
    Path("msg").write_text("a stored message")
    signature = STORED / "mldsa-signature.hex"
    Path("sig").write_bytes(bytes.fromhex(signature.read_text()))
    words = f"mldsa verify {key('mldsa', 'public', format)} --context stored msg --signature"
    assert (command(words, signature).status, command(words, "sig").status) == (0, 0)


@each_format
@each_form
def test_an_mldsa_key_signs_for_its_public_half(command, form, format):
    Path("msg").touch()
    assert command(f"mldsa sign {key('mldsa', form, format)} --signature sig msg").status == 0
    assert command(f"mldsa verify {key('mldsa', 'public', 'pem')} --signature sig msg").status == 0


# Of the deterministic signature that OpenSSL makes.
SLHDSA_SHA256 = "01471d9f5ac8c045aca451ecadf07f593bc82f1eb1e2a9fffa09303bc1a8ff7b"


@each_format
def test_an_slhdsa_key_has_its_public_half(command, format):
    words = f"key public {key('slhdsa', 'expanded', format)} --public -"
    assert command(words).out == (STORED / "slhdsa-public.pem").read_text()
    words = f"key info {key('slhdsa', 'public', format).removeprefix('--public')}"
    assert command(words).out.endswith(
        command("key info", STORED / "slhdsa-expanded.pem").out[-99:]
    )


def test_an_slhdsa_key_signs_as_it_did(command):
    Path("msg").write_text("a stored message")
    sign = f"slhdsa sign {key('slhdsa', 'expanded', 'pem')} --deterministic --signature sig msg"
    assert command(sign).status == 0
    assert hashlib.sha256(Path("sig").read_bytes()).hexdigest() == SLHDSA_SHA256
    verify = f"slhdsa verify {key('slhdsa', 'public', 'pem')} --signature sig msg"
    assert command(verify).status == 0


def test_an_slhdsa_seed_gives_its_key(command):
    key("slhdsa", "expanded", "raw")
    Path("seed").write_bytes(Path("expanded").read_bytes()[:48])
    assert command("slhdsa keygen --set 128f --seed seed --private new --public pub").status == 0
    assert Path("new").read_text() == (STORED / "slhdsa-expanded.pem").read_text()


# From kyber-py and dilithium-py. The message is one that takes a single pass.
SIDELOADED_SHA256 = "a3e62a7617874daa362120e806557592f4fac1a4dc5fbf39b3daaa44edea887a"
MASKED_MESSAGE = b"a stored message 6"
MLDSA_SHA256 = "9c0c50b56b6ab1457be6222b04e8dc40db5f62fbf44243b51e4fb225eafe3811"


def test_a_file_of_sideload_shares_gives_its_key(command):
    words = "key public --set ML-KEM-512 --format raw --public pub --sideload"
    assert command(words, STORED / "sideload-shares.hex").status == 0
    assert hashlib.sha256(Path("pub").read_bytes()).hexdigest() == SIDELOADED_SHA256


def stored_bytes(name):
    return bytes.fromhex((STORED / f"{name}.hex").read_text())


def masked_key(family):
    """Both forms, as the C library stores them. Operations use the expanded one."""
    seed = stored_bytes(f"{family}-seed-shares")
    return MaskedKey(
        {"mlkem": ML_KEM_512, "mldsa": ML_DSA_44}[family],
        Shares(seed[: len(seed) // 2], seed[len(seed) // 2 :]),
        stored_bytes(f"{family}-expanded-shares"),
    )


@pytest.mark.parametrize("family", ["mlkem", "mldsa"])
def test_a_key_in_shares_joins_to_the_stored_key(family):
    whole = load_private_key((STORED / f"{family}-both.pem").read_bytes())
    joined = join_key(masked_key(family))
    assert (joined.seed, joined.expanded) == (whole.seed, whole.expanded)


def test_an_mlkem_key_in_shares_opens_its_ciphertext(otbn):
    got = otbn.masked.decapsulate(masked_key("mlkem"), stored_bytes("mlkem-ciphertext"))
    assert join(got.shared_secret).hex() == SECRET


def test_an_mldsa_key_in_shares_signs_as_it_did(otbn):
    signed = otbn.masked.sign(masked_key("mldsa"), MASKED_MESSAGE, deterministic=True)
    assert hashlib.sha256(signed.signature).hexdigest() == MLDSA_SHA256


PROMPT = """{"vsId": 7, "algorithm": "SHAKE-128", "revision": "1.0", "testGroups": [
  {"tgId": 2, "testType": "AFT", "tests": [{"tcId": 5, "msg": "", "len": 0, "outLen": 128}]}]}"""
RESPONSE = """{"vsId": 7, "algorithm": "SHAKE-128", "revision": "1.0", "testGroups": [
  {"tgId": 2, "tests": [{"tcId": 5, "md": "7F9C2BA4E88F827D616045507605853E"}]}]}"""


def test_an_acvp_response_keeps_its_shape(command):
    Path("v.json").write_text(PROMPT)
    assert command("acvp v.json --out out").status == 0
    response = json.loads(Path("out/v.json").read_text())
    assert response["testGroups"][0]["tests"][0].pop("cycles") > 0
    assert response == json.loads(RESPONSE)


def test_a_response_for_the_server_keeps_its_shape(command):
    Path("v.json").write_text(PROMPT)
    assert command("acvp v.json --out out --for-server").status == 0
    response = json.loads(Path("out/v.json").read_text())
    assert response == [{"acvVersion": "1.0"}, json.loads(RESPONSE)]
