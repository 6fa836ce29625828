# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Our programs give the words, results and cycles that were recorded with OpenTitan's tools."""

import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
# For each file, its cases, and how many of them hold for OpenTitan's simulator alone.
CASES = {"directed": (87, 0), "random": (200, 0), "spellings": (9, 1), "accelerators": (83, 8)}
RUNS = [
    *((backend, name) for backend in ("sim", "rtl") for name in CASES),
    *(("follow-rtl", name) for name in ("spellings", "accelerators")),
]


@pytest.mark.parametrize(("backend", "name"), RUNS)
def test_cases(monkeypatch, capsys, backend, name):
    path = HERE / "conformance" / f"{name}.jsonl.xz"
    monkeypatch.setattr("sys.argv", ["conformance.py", f"--backend={backend}", str(path)])
    runpy.run_path(str(HERE.parent / "conformance.py"))["main"]()
    count = CASES[name][0] - (backend != "sim") * CASES[name][1]
    assert capsys.readouterr().out == f"{count} of {count} cases passed\n"
