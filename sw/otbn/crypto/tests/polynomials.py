# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Polynomials in the wide registers, for tests of single routines."""

import struct

from app_host import rows


def extremes(q):
    """All at the bounds, the bounds alternating at each layer's distance, and single peaks."""
    return [
        *([value] * 256 for value in (0, q - 1, (q - 1) // 2)),
        *(
            [(q - 1) * (i >> bit & 1 ^ odd) for i in range(256)]
            for bit in range(8)
            for odd in (0, 1)
        ),
        *([(q - 1) * (i == place) for i in range(256)] for place in (0, 1, 254, 255)),
    ]


def polynomials(values):
    """Polynomials that hold all the values between them."""
    values = list(values)
    values += values[:1] * (-len(values) % 256)
    return [values[i : i + 256] for i in range(0, len(values), 256)]


class Place:
    """The registers from w`first` on, with lanes of a `struct` format character."""

    def __init__(self, lane, first=0):
        self.layout = struct.Struct(f"<256{lane}")
        self._registers = [f"w{first + i}" for i in range(self.layout.size // 32)]

    def put(self, host, coefficients):
        for name, row in zip(self._registers, rows(self.layout.pack(*coefficients)), strict=True):
            host.machine[name] = row

    def get(self, host):
        data = b"".join(host.machine[name].to_bytes(32, "little") for name in self._registers)
        return list(self.layout.unpack(data))
