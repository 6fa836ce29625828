# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""TL-UL requests and responses as bit vectors, with their check bits.

The masks are written out here, not taken from the RTL, so that the tests check the code too.
"""

from dataclasses import dataclass

PUT_FULL, PUT_PARTIAL, GET = 0, 1, 4
ACCESS_ACK, ACCESS_ACK_DATA = 0, 1
MUBI_TRUE, MUBI_FALSE = 0x6, 0x9

_DATA_MASKS = (0x2606BD25, 0xDEBA8050, 0x413D89AA, 0x31234ED1, 0xC2C1323B, 0x2DCC624C, 0x98505586)
_COMMAND_MASKS = (
    0x0103FFF800007FFF,
    0x017C1FF801FF801F,
    0x01BDE1F87E0781E1,
    0x01DEEE3B8E388E22,
    0x01EF76CDB2C93244,
    0x01F7BB56D5525488,
    0x01FBDDA769A46910,
)


def check_bits(payload: int, masks: tuple[int, ...] = _DATA_MASKS) -> int:
    return 0x2A ^ sum(((payload & mask).bit_count() & 1) << i for i, mask in enumerate(masks))


def _join(*fields: tuple[int, int]) -> int:
    """Packs (value, width) pairs, the first highest."""
    packed = 0
    for value, width in fields:
        packed = packed << width | value
    return packed


@dataclass(frozen=True)
class Request:
    opcode: int
    address: int
    data: int = 0
    size: int = 2
    mask: int = 0xF
    source: int = 0
    instr_type: int = MUBI_FALSE
    flip: int = 0
    """Bits of the packed request to invert, after its check bits are made."""

    def pack(self) -> int:
        command = _join((self.instr_type, 4), (self.address, 32), (self.opcode, 3), (self.mask, 4))
        return self.flip ^ _join(
            (self.opcode, 3),
            (0, 3),
            (self.size, 2),
            (self.source, 8),
            (self.address, 32),
            (self.mask, 4),
            (self.data, 32),
            (self.instr_type, 5 + 4),
            (check_bits(command, _COMMAND_MASKS), 7),
            (check_bits(self.data), 7),
            (0, 1),
        )


@dataclass(frozen=True)
class Response:
    opcode: int
    size: int
    source: int
    data: int
    error: bool
    header_ok: bool
    """Whether the response's own check bits are right."""
    data_ok: bool

    @classmethod
    def unpack(cls, packed: int) -> "Response":
        def field(lsb: int, width: int) -> int:
            return packed >> lsb & (1 << width) - 1

        opcode, size, data, error = field(62, 3), field(57, 2), field(16, 32), field(1, 1)
        header = _join((opcode, 3), (size, 2), (error, 1))
        return cls(
            opcode=opcode,
            size=size,
            source=field(49, 8),
            data=data,
            error=bool(error),
            header_ok=field(9, 7) == check_bits(header, _COMMAND_MASKS),
            data_ok=field(2, 7) == check_bits(data),
        )
