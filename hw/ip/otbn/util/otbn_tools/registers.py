# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Generated from otbn.hjson by gen_registers.py. Do not edit.
"""The host's registers: offsets, commands, states and error bits."""

from enum import IntEnum, IntFlag

IMEM_WINDOW_BYTES = 16384
DMEM_WINDOW_BYTES = 16384
SCRATCH_BYTES = 16384


class Reg(IntEnum):
    INTR_STATE = 0x00
    INTR_ENABLE = 0x04
    INTR_TEST = 0x08
    ALERT_TEST = 0x0C
    CMD = 0x10
    CTRL = 0x14
    STATUS = 0x18
    ERR_BITS = 0x1C
    FATAL_ALERT_CAUSE = 0x20
    INSN_CNT = 0x24
    LOAD_CHECKSUM = 0x28
    IMEM = 0x4000
    DMEM = 0x8000


class AlertTest(IntFlag):
    FATAL = 1 << 0
    RECOV = 1 << 1


class Cmd(IntEnum):
    EXECUTE = 0xD8
    SEC_WIPE_DMEM = 0xC3
    SEC_WIPE_IMEM = 0x1E
    RESUME = 0xA6


class Ctrl(IntFlag):
    SOFTWARE_ERRS_FATAL = 1 << 0
    WFI_ENABLED = 1 << 1
    URND_CTRL_ENABLED = 1 << 2


class Kept(IntEnum):
    NO = 0x00
    YES = 0x06


class Status(IntEnum):
    IDLE = 0x00
    BUSY_EXECUTE = 0x01
    BUSY_SEC_WIPE_DMEM = 0x02
    BUSY_SEC_WIPE_IMEM = 0x03
    BUSY_SEC_WIPE_INT = 0x04
    PAUSED = 0x05
    LOCKED = 0xFF


class ErrBits(IntFlag):
    BAD_DATA_ADDR = 1 << 0
    BAD_INSN_ADDR = 1 << 1
    CALL_STACK = 1 << 2
    ILLEGAL_INSN = 1 << 3
    LOOP = 1 << 4
    KEY_INVALID = 1 << 5
    RND_REP_CHK_FAIL = 1 << 6
    RND_FIPS_CHK_FAIL = 1 << 7
    MAI_SOFTWARE_ERROR = 1 << 8
    IMEM_INTG_VIOLATION = 1 << 16
    DMEM_INTG_VIOLATION = 1 << 17
    REG_INTG_VIOLATION = 1 << 18
    BUS_INTG_VIOLATION = 1 << 19
    BAD_INTERNAL_STATE = 1 << 20
    ILLEGAL_BUS_ACCESS = 1 << 21
    LIFECYCLE_ESCALATION = 1 << 22
    FATAL_SOFTWARE = 1 << 23


class FatalAlertCause(IntFlag):
    IMEM_INTG_VIOLATION = 1 << 0
    DMEM_INTG_VIOLATION = 1 << 1
    REG_INTG_VIOLATION = 1 << 2
    BUS_INTG_VIOLATION = 1 << 3
    BAD_INTERNAL_STATE = 1 << 4
    ILLEGAL_BUS_ACCESS = 1 << 5
    LIFECYCLE_ESCALATION = 1 << 6
    FATAL_SOFTWARE = 1 << 7
