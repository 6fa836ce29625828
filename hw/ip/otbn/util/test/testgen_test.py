# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The helpers that OpenTitan's test generators import."""

import io
import json
import random
from pathlib import Path

import pytest
from helpers import build

from shared import testgen


def test_numbers():
    assert testgen.itoa_dmem(b"\x14\xab\0") == "0x00ab14"
    assert testgen.itoa_gpr(b"\x14\xab") == "0x0000ab14"
    assert testgen.itoa_gpr(bytes(range(8))) == "0x0706050403020100"
    assert testgen.itoa_wdr(b"\1\2") == "0x" + "0" * 60 + "0201"
    for convert, size in ((testgen.itoa_gpr, 9), (testgen.itoa_wdr, 33)):
        with pytest.raises(ValueError, match=f"found {size}"):
            convert(bytes(size))


def test_data():
    inputs = {"byte": b"\1", "none": b"", "word": b"abcd", "five": b"12345", "long": b"x" * 33}
    text = io.StringIO()
    testgen.write_test_data(inputs | {"last": b"z"}, text)
    program = build(text.getvalue())
    symbols = [program.symbols[name] for name in [*inputs, "last"]]
    assert [symbol.address for symbol in symbols] == [0, 4, 8, 32, 64, 128]
    assert all(symbol.is_global for symbol in symbols)
    parts = [(b"\1", 8), (b"abcd", 24), (b"12345", 32), (b"x" * 33, 64), (b"z", 4)]
    assert program.dmem == b"".join(data.ljust(size, b"\0") for data, size in parts)
    with pytest.raises(ValueError, match="symbol"):
        testgen.write_test_data({"a\n.end": b""}, text)


def test_expectations():
    text = io.StringIO()
    testgen.write_test_exp({"x3": b"\x14", "w31": b"\1", "ERR_BITS": b"\4"}, text)
    assert text.getvalue() == f"x3 = 0x00000014\nw31 = {1:#066x}\nERR_BITS = 0x00000004\n"
    with pytest.raises(ValueError, match="found 'w32'"):
        testgen.write_test_exp({"w32": b""}, text)


def test_a_case_follows_from_its_seed(monkeypatch):
    main = testgen.testcase(lambda: {"entrypoint": random.getrandbits(64)})

    def generated(*flags):
        monkeypatch.setattr("sys.argv", ["generator", *flags, "case.hjson"])
        main()
        return json.loads(Path("case.hjson").read_text())["entrypoint"]

    assert generated("-s", "0") == random.Random(0).getrandbits(64)
    assert generated() != generated()
