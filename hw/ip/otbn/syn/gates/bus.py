# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A run of a program on the block, as what its host sends over TL-UL and gets back."""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from synthesis import FlowError
from tlul import GET, PUT_FULL, Request, Response

from otbn_tools.registers import Cmd, Reg, Status

# The bits of tl_i that a packed request leaves clear.
A_VALID, D_READY = 1 << 108, 1
D_VALID_BIT = 65


class Job(NamedTuple):
    """A program that ends without a pause. DMEM's words are given by their addresses."""

    imem: bytes
    dmem: Mapping[int, int]
    results: Sequence[int]

    def loading(self) -> list[int]:
        words = enumerate(struct.iter_unpack("<I", self.imem))
        requests = [Request(PUT_FULL, Reg.IMEM + 4 * index, word) for index, (word,) in words]
        requests += [Request(PUT_FULL, Reg.DMEM + at, word) for at, word in self.dmem.items()]
        return [_pins(request) for request in requests]

    def reading(self) -> list[int]:
        addresses = [Reg.STATUS, Reg.ERR_BITS, *(Reg.DMEM + at for at in self.results)]
        return [_pins(Request(GET, address)) for address in addresses]

    def results_from(self, responses: Sequence[int]) -> dict[int, int]:
        """The words of `results`, from what tl_o answered to `reading`."""
        if len(responses) != 2 + len(self.results):
            raise FlowError("the netlist leaves reads unanswered")
        answers = [Response.unpack(pins) for pins in responses]
        if not all(each.header_ok and each.data_ok and not each.error for each in answers):
            raise FlowError("the netlist answers a read with an error or with wrong check bits")
        status, err_bits, *words = (answer.data for answer in answers)
        if (status, err_bits) != (Status.IDLE, 0):
            raise FlowError(f"the netlist ends with STATUS {status:#x} and ERR_BITS {err_bits:#x}")
        return dict(zip(self.results, words, strict=True))


def command(which: Cmd) -> int:
    return _pins(Request(PUT_FULL, Reg.CMD, which))


def _pins(request: Request) -> int:
    return request.pack() | A_VALID | D_READY
