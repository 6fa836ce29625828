# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys, ciphertexts and signatures pass between `otbn-pqc` and OpenSSL, in both directions."""

import random
import subprocess
from pathlib import Path

import pytest

from otbn_pqc import PARAMETER_SETS, Family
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
