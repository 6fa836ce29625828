# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Verilator model of the block with its surroundings (bench.cc): pins, time and registers."""

import ctypes
import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from tlul import Request, Response

_REQUEST_BYTES, _RESPONSE_BYTES, _SIDELOAD_BYTES = 16, 12, 100
# The wires of probes.vlt, one that has a register's name, and the stand-in for KMAC.
_NOT_A_REGISTER = re.compile(
    r"\.(select_o|mul_[ab]|left_o|right_o|window_o|core_escalate_o|unused_assert_connected)"
    r"|\.gen_sum\[.\]\.half_sum|^u_kmac\.|^kmac_req$"
)


class _VariableInfo(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("data", ctypes.c_void_p),
        ("bits", ctypes.c_size_t),
        ("element_bytes", ctypes.c_size_t),
        ("total_bytes", ctypes.c_size_t),
    )


@functools.cache
def _library(variable: str) -> ctypes.CDLL:
    library = ctypes.CDLL(os.environ[variable])
    pointer, number = ctypes.c_void_p, ctypes.c_uint64
    for name, (result, *arguments) in {
        "new": (pointer, number),
        "free": (None, pointer),
        "field": (ctypes.POINTER(number), pointer, ctypes.c_char_p),
        "stop_assertions": (None, pointer),
        "failed_assertions": (number, pointer),
        "script_rnd": (None, pointer, number),
        "script_urnd": (None, pointer, number),
        "set_sideload": (None, pointer, pointer),
        "set_reset": (None, pointer, ctypes.c_bool),
        "tick": (None, pointer, number, ctypes.c_bool),
        "transfer": (number, pointer, pointer, pointer, number),
        "variable_count": (number, pointer),
        "variable": (_VariableInfo, pointer, number),
        "settle": (None, pointer),
        "flip_later": (None, pointer, pointer, number, number),
        "difference": (number, pointer, number),
        "save": (number, pointer),
        "restore": (None, pointer, number),
    }.items():
        function = getattr(library, f"bench_{name}")
        function.restype, function.argtypes = result, arguments
    return library


# The address of the byte that holds a stored bit, and the bit's mask.
Place = tuple[int, int]


def _invert(places: Sequence[Place]) -> None:
    for address, mask in places:
        ctypes.c_uint8.from_address(address).value ^= mask


@dataclass(frozen=True)
class Variable:
    """A register, or an array of `depth` of them."""

    name: str
    width: int
    depth: int
    address: int
    stride: int

    @property
    def bits(self) -> int:
        return self.width * self.depth

    def place(self, bit: int) -> Place:
        element, offset = divmod(bit, self.width)
        return self.address + self.stride * element + offset // 8, 1 << offset % 8

    def raw(self) -> bytes:
        return ctypes.string_at(self.address, self.stride * self.depth)

    def value(self, element: int = 0) -> int:
        data = ctypes.string_at(self.address + self.stride * element, self.stride)
        return int.from_bytes(data, "little")


def matches(name: str, pattern: str) -> bool:
    """Whether a variable's path matches a pattern in which only `*` and `?` are special."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))


class Model:
    """Indexing reads and writes the fields of bench.cc's World, as in `model["otp.stalled"]`."""

    def __init__(self, seed: int, model: str = "OTBN_BLOCK_MODEL") -> None:
        """`model` is the environment variable that names the library."""
        self._lib = _library(model)
        self._bench = self._lib.bench_new(seed)
        infos = (
            self._lib.bench_variable(self._bench, index)
            for index in range(self._lib.bench_variable_count(self._bench))
        )
        self.variables = [
            Variable(
                name=info.name.decode().removeprefix("harness.").removeprefix("u_otbn."),
                width=info.bits,
                depth=info.total_bytes // info.element_bytes,
                address=info.data,
                stride=info.element_bytes,
            )
            for info in infos
        ]
        self.registers = [v for v in self.variables if not _NOT_A_REGISTER.search(v.name)]

    def close(self) -> None:
        self._lib.bench_free(self._bench)

    def __getitem__(self, field: str) -> int:
        return int(self._lib.bench_field(self._bench, field.encode())[0])

    def __setitem__(self, field: str, value: int) -> None:
        self._lib.bench_field(self._bench, field.encode())[0] = value

    @property
    def failed_assertions(self) -> int:
        """How often one of the RTL's assertions has failed. Standard output has their names."""
        return int(self._lib.bench_failed_assertions(self._bench))

    def script_rnd(self, words: Sequence[int], fips: bool = True) -> None:
        """Queues the next words that EDN gives to RND."""
        for word in words:
            self._lib.bench_script_rnd(self._bench, fips << 32 | word)

    def script_urnd(self, words: Sequence[int]) -> None:
        """Queues the next words of URND's seed."""
        for word in words:
            self._lib.bench_script_urnd(self._bench, word)

    def set_sideload(self, share0: int, share1: int, valid: bool = True) -> None:
        pins = valid << 768 | share1 << 384 | share0
        self._lib.bench_set_sideload(self._bench, pins.to_bytes(_SIDELOAD_BYTES, "little"))

    def set_reset(self, asserted: bool) -> None:
        self._lib.bench_set_reset(self._bench, asserted)

    def tick(self, cycles: int = 1, until_interrupt: bool = False) -> None:
        self._lib.bench_tick(self._bench, cycles, until_interrupt)

    def transfer(self, requests: Sequence[Request]) -> list[Response]:
        """Sends the requests back to back, as far as the bus's random gaps allow."""
        packed = b"".join(request.pack().to_bytes(_REQUEST_BYTES, "little") for request in requests)
        out = ctypes.create_string_buffer(_RESPONSE_BYTES * len(requests))
        answered = self._lib.bench_transfer(self._bench, packed, out, len(requests))
        if answered < len(requests):
            raise TimeoutError(f"no response to {requests[answered]}")
        raw = out.raw
        return [
            Response.unpack(int.from_bytes(raw[start : start + _RESPONSE_BYTES], "little"))
            for start in range(0, len(raw), _RESPONSE_BYTES)
        ]

    def find(self, pattern: str) -> list[Variable]:
        """The registers that match or, failing those, the probes. There must be some."""
        for variables in (self.registers, self.variables):
            if found := [variable for variable in variables if matches(variable.name, pattern)]:
                return found
        raise KeyError(f"no register matches {pattern}")

    def overwrite(
        self, register: Variable, value: int, element: int = 0, keep_assertions: bool = False
    ) -> None:
        """The RTL's assertions describe a block without faults, so they stop here."""
        if not keep_assertions:
            self._lib.bench_stop_assertions(self._bench)
        address = register.address + register.stride * element
        ctypes.memmove(address, value.to_bytes(register.stride, "little"), register.stride)
        self._lib.bench_settle(self._bench)
        if register.value(element) != value:
            raise ValueError(f"{register.name} does not hold what is written to it")

    def flip(self, variable: Variable, bit: int) -> None:
        """Inverts one stored bit. An array's bits are numbered through its elements."""
        element, offset = divmod(bit, variable.width)
        self.overwrite(variable, variable.value(element) ^ 1 << offset, element)

    def flip_later(self, variable: Variable, bit: int, cycle: int) -> None:
        """Flips it when the field `cycle` has reached that value, even inside a transfer."""
        self._lib.bench_stop_assertions(self._bench)
        self._lib.bench_flip_later(self._bench, *variable.place(bit), cycle)

    def difference(self, checkpoint: int) -> int:
        """A hash of which stored bits are not as they were then, or 0 if all are."""
        return int(self._lib.bench_difference(self._bench, checkpoint))

    def save(self) -> int:
        """Makes a checkpoint, which must not fall inside a handshake with OTP."""
        return int(self._lib.bench_save(self._bench))

    def restore(self, checkpoint: int, flipped: Sequence[Place] = ()) -> None:
        """Goes back. The assertions stop, as a checkpoint does not hold their history."""
        self._lib.bench_stop_assertions(self._bench)
        self._lib.bench_restore(self._bench, checkpoint)
        _invert(flipped)
        self._lib.bench_settle(self._bench)
