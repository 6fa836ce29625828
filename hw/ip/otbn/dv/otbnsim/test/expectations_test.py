# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The readers of .exp, .dexp and Hjson files."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from otbn_tools.errors import ToolError
from otbnsim import Program
from otbnsim.expectations import Case, Values, read_case, read_dmem, read_registers
from otbnsim.result import DUMPED_REGISTERS

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture
def read(build):
    program = Program.load(build("nop | f: ret | .data | .word 0 | a: .byte 0 | odd: .zero 3"))
    readers = {"exp": lambda path, _: read_registers(path), "dexp": read_dmem, "hjson": read_case}

    def read_text(kind, text, encoding="utf-8"):
        Path(f"f.{kind}").write_bytes(text.encode(encoding))
        return readers[kind](f"f.{kind}", program)

    return read_text


SAMPLES = [
    ("exp", "# note\nx3 = 20\n\n\tw1=0xFf  # more\n", {"x3": 20, "w1": 255}),
    ("dexp", "a: 0000001A\n# note\nodd : 01\n", {"a": b"\x1a\0\0\0", "odd": b"\1"}),
    (
        "hjson",
        '{\nentrypoint: f\ninput: {regs: {x3: "a"}, dmem: {a: "0X1 0a"}}\n'
        "// note\noutput: {regs: {\nERR_BITS: 0x4\n}}\n}\n",
        Case(4, Values({"x3": 4}, {"a": b"\x0a\x01"}), Values({"ERR_BITS": 4})),
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_as_editors_save_them(read, newline, encoding):
    for kind, text, expected in SAMPLES:
        assert read(kind, text.replace("\n", newline), encoding) == expected


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("exp", "x3 = 1\nx3 = 1", "f.exp:2: x3 is given twice"),
        ("exp", "x3: 1", "f.exp:1: expected 'register = value'"),
        ("exp", "x32 = 1", "'x32' is no register"),
        ("exp", "x3 = 0x100000000", "more than 32 bits"),
        ("dexp", "a: 0x14", "without 0x"),
        ("dexp", "a: 014", "even number"),
        ("dexp", "b: 14", "f.dexp:1: the program has no symbol 'b'"),
        ("dexp", "a: " + "00" * 0x8000, "do not fit"),
        ("hjson", "{\ninput: [}", "f.hjson: line 2: malformed Hjson"),
        ("hjson", "[" * 100_000, "malformed Hjson"),
        ("hjson", '{a: "b\n"}', "line 1: malformed Hjson: Invalid control character$"),
        ("hjson", '{a: "\\q"}', "escape sequence$"),
        ("hjson", "[]", "expected an object"),
        ("hjson", "{inputs: {}}", "unknown key 'inputs'"),
        ("hjson", "{input: {}, input: {}}", "'input' is given twice"),
        ("hjson", "{input: {regs: {x3: 3}}}", "input: regs: x3: expected a string"),
        ("hjson", '{input: {regs: {x3: "0xg"}}}', "only hex digits"),
        ("hjson", '{input: {regs: {x3: "0x"}}}', "only hex digits"),
        ("hjson", '{input: {regs: {STOP_PC: "0x0"}}}', "only an output"),
        ("hjson", '{input: {dmem: {odd: "0x0"}}}', "not aligned"),
        ("hjson", '{output: {dmem: {b: "0x0"}}}', "output: the program has no symbol 'b'"),
        ("hjson", "{entrypoint: 8}", "entrypoint: the program has no instruction at 0x8"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(read, kind, text, message):
    with pytest.raises(ToolError, match=message):
        read(kind, text)


def test_an_empty_buffer_as_a_generator_writes_it(read):
    case = read("hjson", '{input: {dmem: {a: "0x"}}, output: {dmem: {a: "0x"}}}')
    assert case.given == case.expected == Values({}, {"a": b""})


@SEEDED
@given(
    st.dictionaries(st.sampled_from(DUMPED_REGISTERS), st.integers(0, 2**32 - 1)),
    st.binary(min_size=1),
)
def test_round_trips(read, registers, data):
    for spell in (str, hex):
        assert (
            read("exp", "\n".join(f"{n} = {spell(v)}" for n, v in registers.items())) == registers
        )
    assert read("dexp", f"a: {data[::-1].hex()}") == {"a": data}
    output = {
        "regs": {n: hex(v) for n, v in registers.items()},
        "dmem": {"a": f"0x{data[::-1].hex()}"},
    }
    assert read("hjson", json.dumps({"output": output})).expected == Values(registers, {"a": data})


@settings(SEEDED, max_examples=400)
@given(
    st.sampled_from(SAMPLES),
    st.integers(0, 100),
    st.integers(0, 100),
    st.text("{}[]:,'\"\\/*#\n 0x1e-au", max_size=6),
)
def test_damage_gives_a_value_or_one_line(read, sample, start, length, patch):
    kind, text, expected = sample
    try:
        assert type(read(kind, text[:start] + patch + text[start + length :])) is type(expected)
    except ToolError as error:
        assert str(error).startswith(f"f.{kind}:") and "\n" not in str(error)
