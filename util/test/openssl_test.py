# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys, ciphertexts and signatures pass between `otbn-pqc` and OpenSSL, in both directions."""

import random
import subprocess
from pathlib import Path

import pytest

from otbn_pqc import (
    ML_DSA_44,
    ML_KEM_512,
    PARAMETER_SETS,
    Family,
    InputError,
    load_private_key,
    load_public_key,
)
from otbn_pqc.parameters import sets_of

# Our name for each form of a private key, and OpenSSL's.
FORMS = {"seed": "seed-only", "expanded": "priv-only", "both": "seed-priv"}
each_form = pytest.mark.parametrize("form", FORMS)


def openssl(words):
    subprocess.run(["openssl", *words.split()], check=True)


def read(name):
    return Path(name).read_bytes()


def their_keys(parameters, form, options="", format="pem"):
    setting = f"-provparam {parameters.family.value.lower()}.output_formats={FORMS[form]}"
    files = f"-outform {format} -out their.key -outpubkey their.pub"
    openssl(f"genpkey -algorithm {parameters} {setting} {options} {files}")


def our_keys(command, parameters, form, options=""):
    family = parameters.family.value.replace("-", "").lower()
    files = "--private our.key --public our.pub"
    done = command(f"{family} keygen --set {parameters} --private-form {form} {files} {options}")
    assert done.status == 0


@each_form
@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize("parameters", PARAMETER_SETS, ids=str)
def test_the_same_seed_gives_the_same_files(command, parameters, form, format):
    seed = random.Random(parameters.k).randbytes(parameters.seed_size).hex()
    Path("seed").write_text(seed)
    our_keys(command, parameters, form, f"--seed seed --format {format}")
    their_keys(parameters, form, f"-pkeyopt hexseed:{seed}", format)
    assert (read("our.key"), read("our.pub")) == (read("their.key"), read("their.pub"))


@each_form
@pytest.mark.parametrize("parameters", sets_of(Family.ML_KEM), ids=str)
def test_secrets_are_shared(command, parameters, form):
    our_keys(command, parameters, form)
    their_keys(parameters, form)
    for owner in ("our", "their"):
        openssl(f"pkeyutl -encap -pubin -inkey {owner}.pub -out ct -secret sent")
        decaps = f"mlkem decaps --private {owner}.key --ciphertext ct --secret got --force"
        assert command(decaps).status == 0
        assert read("got") == read("sent")

        encaps = f"mlkem encaps --public {owner}.pub --ciphertext ct --secret sent --force"
        assert command(encaps).status == 0
        openssl(f"pkeyutl -decap -inkey {owner}.key -in ct -secret got")
        assert read("got") == read("sent")


@each_form
@pytest.mark.parametrize("parameters", sets_of(Family.ML_DSA), ids=str)
def test_signatures_are_accepted(command, parameters, form):
    our_keys(command, parameters, form)
    their_keys(parameters, form)
    Path("msg").write_bytes(random.Random(1).randbytes(3000))
    context = "-pkeyopt context-string:boot -rawin -in msg"

    openssl(f"pkeyutl -sign -inkey our.key {context} -out sig")
    assert command("mldsa verify --public our.pub --signature sig --context boot msg").status == 0
    assert command("mldsa verify --public their.pub --signature sig --context boot msg").status == 1

    sign = "mldsa sign --private their.key --signature sig --context boot --force msg"
    assert command(sign).status == 0
    openssl(f"pkeyutl -verify -pubin -inkey their.pub {context} -sigfile sig")


def issue(name, issuer=None):
    """Make NAME.key, NAME.pub, the request NAME.csr and the certificate NAME.crt."""
    openssl(f"genpkey -algorithm ML-DSA-44 -out {name}.key -outpubkey {name}.pub")
    openssl(f"req -config /dev/null -new -key {name}.key -subj /CN={name} -out {name}.csr")
    signer = f"-CA {issuer}.crt -CAkey {issuer}.key" if issuer else f"-key {name}.key"
    openssl(f"x509 -req -in {name}.csr {signer} -out {name}.crt")


def test_certificates_and_requests_give_their_keys(command):
    issue("root")
    issue("leaf", "root")
    issue("other", "root")
    expected = load_public_key(read("leaf.pub"))
    for words in (
        "x509 -in leaf.crt -text",
        "x509 -in leaf.crt -outform der",
        "x509 -in leaf.crt -trustout -addtrust codeSigning",
        "req -config /dev/null -in leaf.csr -newhdr",
        "req -config /dev/null -in leaf.csr -outform der",
    ):
        openssl(f"{words} -out saved")
        assert load_public_key(read("saved")) == expected
        with pytest.raises(InputError, match=r"(?i)not a private key"):
            load_private_key(read("saved"))
        with pytest.raises(InputError):
            load_public_key(read("saved")[:-99])
    for chain in (["leaf.crt", "root.crt"], ["root.crt", "leaf.key", "leaf.crt"]):
        assert load_public_key(b"".join(map(read, chain))) == expected
    with pytest.raises(InputError, match="2 certificates are not one chain"):
        load_public_key(read("leaf.crt") + read("other.crt"))

    openssl("pkeyutl -sign -inkey leaf.key -rawin -in leaf.pub -out sig")
    verify = "mldsa verify --signature sig leaf.pub --public"
    assert [command(verify, name).status for name in ("leaf.crt", "leaf.csr", "root.crt")] == [
        0,
        0,
        1,
    ]


def test_a_certificate_may_hold_an_ml_kem_key(command):
    issue("root")
    their_keys(ML_KEM_512, "seed")
    openssl("x509 -new -subj /CN=kem -force_pubkey their.pub -key root.key -out kem.crt")
    assert command("mlkem encaps --public kem.crt --ciphertext ct --secret sent").status == 0
    openssl("pkeyutl -decap -inkey their.key -in ct -secret got")
    assert read("got") == read("sent")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pkcs8 -topk8 -outform der -in root.key", "the key is encrypted"),
        ("pkcs8 -topk8 -scrypt -outform der -in root.key", "the key is encrypted"),
        ("pkcs8 -topk8 -in root.key", "the key is encrypted"),
        ("pkcs12 -export -inkey root.key -in root.crt", "PKCS#12"),
    ],
)
def test_a_locked_key_is_told_as_such(command, words, cause):
    issue("root")
    openssl(f"{words} -passout pass:secret -out locked")
    assert cause in command("mldsa sign --private locked --signature sig root.pub").refusal()


@pytest.mark.parametrize("layout", ["bare-seed", "bare-priv", "oqskeypair"])
@pytest.mark.parametrize("parameters", [ML_KEM_512, ML_DSA_44], ids=str)
def test_older_layouts_as_openssl_writes_them(command, parameters, layout):
    setting = f"-provparam {parameters.family.value.lower()}.output_formats={layout}"
    openssl(f"genpkey -algorithm {parameters} {setting} -out their.key -outpubkey their.pub")
    assert command("key public --private their.key --public -").out.encode() == read("their.pub")
