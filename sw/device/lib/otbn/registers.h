// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. Unchecked access to the chip's one OTBN.

#ifndef SW_DEVICE_LIB_OTBN_REGISTERS_H_
#define SW_DEVICE_LIB_OTBN_REGISTERS_H_

#include <stdint.h>

#include "hw/top/dt/otbn.h"
#include "hw/top/otbn_regs.h"

/** The word at a byte offset into OTBN's address range. */
#define OTBN_WORD(offset) \
  (*(volatile uint32_t *)(uintptr_t)(dt_otbn_primary_reg_block(kDtOtbn) + (offset)))

/** A register, by its name in the manual. */
#define OTBN_REG(name) OTBN_WORD(OTBN_##name##_REG_OFFSET)

/** The word at a byte address in a memory. */
#define OTBN_IMEM_WORD(addr) OTBN_WORD(OTBN_IMEM_REG_OFFSET + (addr))
#define OTBN_DMEM_WORD(addr) OTBN_WORD(OTBN_DMEM_REG_OFFSET + (addr))

#endif  // SW_DEVICE_LIB_OTBN_REGISTERS_H_
