# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""conformance.py passes a right record, and fails one that is wrong in any field."""

import json
import runpy
from pathlib import Path

import pytest

from otbn_tools.errors import ToolError

CASE = {
    "name": "store",
    "source": "addi x2, x0, 1\nsw x2, 0(x0)\necall\n.data\n.word 0\n",
    "imem": "130110002320200073000000",
    "dmem": "00000000",
    "err_bits": 0,
    "insn_cnt": 3,
    "stop_pc": 8,
    "cycles": 16,
    "regs": {"x2": "0x1"},
    "dmem_after": "01000000",
}

FAULTS = {
    "source": "ecall\n",
    "dmem": "07000000",
    "err_bits": 8,
    "insn_cnt": 2,
    "stop_pc": 4,
    "cycles": 17,
    "regs": {"w5": "0x1"},
    "dmem_after": "00000000",
}


@pytest.mark.parametrize(
    ("line", "message"), [("# cases", "not a line of JSON"), ("[]", "an object"), ("{}", "name is")]
)
def test_a_bad_line_is_named(tmp_path, monkeypatch, line, message):
    path = tmp_path / "cases.jsonl"
    path.write_text(f"{json.dumps(CASE)}\n\n{line}\n")
    monkeypatch.setattr("sys.argv", ["conformance.py", str(path)])
    with pytest.raises(ToolError, match=f"cases.jsonl:3: .*{message}"):
        runpy.run_path(str(Path(__file__).parents[1] / "conformance.py"))["main"]()


@pytest.mark.parametrize("field", [None, *FAULTS])
def test_verdict(tmp_path, monkeypatch, capsys, field):
    path = tmp_path / "cases.jsonl"
    path.write_text(json.dumps(CASE | ({field: FAULTS[field]} if field else {})))
    monkeypatch.setattr("sys.argv", ["conformance.py", str(path)])
    main = runpy.run_path(str(Path(__file__).parents[1] / "conformance.py"))["main"]
    assert main() == (1 if field else 0)
    assert capsys.readouterr().out.endswith(f"{0 if field else 1} of 1 cases passed\n")
