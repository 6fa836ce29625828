# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The interlock behind an instruction that writes its WDRs a cycle late.

An instruction waits a cycle if its `sensitive` mask meets the previous one's `pending` mask. The
masks have a bit for each WDR, and above those a bit for each bank's write port.
"""

from otbn_tools.constraints import bank
from otbn_tools.isa import Decoded

_BOTH_PORTS = 0b11 << 32


def _registers(decoded: Decoded, names: tuple[str, ...]) -> int:
    return sum({1 << decoded.ops[name] for name in names})


def _write_ports(decoded: Decoded) -> int:
    return sum({1 << 32 + bank(decoded.ops[name]) for name in decoded.insn.wdr_writes})


def pending(decoded: Decoded) -> int:
    if not decoded.insn.late:
        return 0
    return _registers(decoded, decoded.insn.wdr_writes) | _write_ports(decoded)


def sensitive(decoded: Decoded) -> int:
    if decoded.insn.waits_for_late:
        return _BOTH_PORTS
    reads = _registers(decoded, decoded.insn.wdr_reads)
    return reads if decoded.insn.late else reads | _write_ports(decoded)
