# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Ibex and the RTL give the vectors' answers, in the simulator's cycles."""

import json
import os
import subprocess
from pathlib import Path

from conftest import VECTORS


def test_both_backends_write_the_same_responses(command):
    files = sorted(VECTORS.glob("*.json"))
    responses = {}
    for backend in ("sim", "soc"):
        finished = command(f"acvp --backend {backend} --out {backend}", *files)
        assert (finished.status, finished.out.splitlines()[-1]) == (0, "total: 84 passed, 0 failed")
        responses[backend] = [json.loads(Path(backend, file.name).read_text()) for file in files]
    assert responses["soc"] == responses["sim"]


def test_keys_from_one_backend_work_on_the_other(command):
    assert command("mlkem keygen --backend soc --private key --public pub").status == 0
    sent = command("mlkem encaps --public pub --ciphertext ct --secret - --format hex")
    got = command(
        "mlkem decaps --backend soc --private key --ciphertext ct --secret - --format hex"
    )
    assert (got, len(got.out)) == (sent, 65)


def test_bench_measures_each_way_of_calling(command):
    finished = command("bench --set ML-KEM-512 --json --vectors", VECTORS / "ML-KEM-keyGen.json")
    host = json.loads(finished.out)["operations"][0]["ibex_extra_cycles"]
    assert " ".join(host) == "resident loading checked budget words stack_bytes"
    assert host["words"] == (64 + 800 + 1632) // 4
    assert host["words"] < host["resident"] < min(host["loading"], host["checked"])


def test_the_demo_passes():
    output = subprocess.check_output([os.environ["DEMO"]], text=True)
    assert (output.count(" ok: "), output.splitlines()[-1]) == (7, "Every check passed.")
