# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Each check of BUILD.bazel finds the leaks that are planted in its application, and no others."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from otbn_tools.build import build_elf
from otbn_tools.checks.code import Code
from otbn_tools.checks.const_time import check_const_time
from otbn_tools.checks.start import parse_constant

CHECKS = json.loads(os.environ["CHECKS"])
SOURCES = Path(__file__).absolute().parents[2]

# How x5 gets a secret at the start of a routine. Each routine sets x5 before it uses it.
PLANTS = {
    "mldsa": {
        "pack_t": "lw x5, SK_K(x_key)",
        "encrypt_key": "lw x5, SK_S1(x_key)",
        "check_z": "lw x5, 0(x_vector)",
        "too_many_hints": "la x5, hint_bitmaps; lw x5, 0(x5)",
        "compare_rows": "lw x5, 0(x12)",
    },
    "mlkem": {
        "pke_keygen": "lw x5, RHO_TO_Z(x_rho)",
        "pke_encrypt": "lw x5, MESSAGE(x_secrets)",
        "pke_decrypt": "lw x5, 0(x_dk)",
    },
}


@pytest.mark.parametrize("name", CHECKS)
def test_planted_leaks_are_found(name, tmp_path):
    check = CHECKS[name]
    application, plants = check["application"], PLANTS[check["application"]]
    shutil.copytree(SOURCES / application, tmp_path / application, copy_function=shutil.copyfile)
    for source in (tmp_path / application).glob("*.s"):
        text = source.read_text()
        for label, load in plants.items():
            text = text.replace(f"\n{label}:", f"\n{label}: {load}; leak_{label}: beq x5, x0, .+4")
        source.write_text(text)
    elf = tmp_path / "planted.elf"
    build_elf([tmp_path / application / f"{application}.s"], elf, includes=[tmp_path, SOURCES])
    code, constants = Code(elf), list(map(parse_constant, check["constants"]))
    errors = check_const_time(code, None, check["secrets"], constants, check["ignore"]).errors
    found = {int(re.search(r"at PC (\w+)", error)[1], 16) for error in errors}
    assert found == {code.routine(f"leak_{label}") for label in plants}
