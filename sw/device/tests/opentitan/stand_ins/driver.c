// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// In place of OpenTitan's own driver and mmio.c. Its wipes leave LOAD_CHECKSUM alone and the
// interrupt pending, and fail while ERR_BITS is set. Of the other functions only the names matter.

#include "sw/device/lib/crypto/impl/status.h"
#include "sw/device/lib/otbn/registers.h"

static status_t wipe(uint32_t command) {
  OTBN_REG(CMD) = command;
  while (OTBN_REG(STATUS) != OTBN_STATUS_STATUS_VALUE_IDLE) {
  }
  return OTBN_REG(ERR_BITS) == 0 ? OTCRYPTO_OK : OTCRYPTO_RECOV_ERR;
}

status_t otbn_imem_sec_wipe(void) { return wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_IMEM); }

status_t otbn_dmem_sec_wipe(void) { return wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM); }

#define NAME_ONLY(function) \
  void function(void) { __builtin_trap(); }

NAME_ONLY(otbn_load_app)
NAME_ONLY(otbn_dmem_write)
NAME_ONLY(otbn_dmem_set)
NAME_ONLY(otbn_dmem_read)
NAME_ONLY(otbn_execute)
NAME_ONLY(otbn_busy_wait_for_done)
NAME_ONLY(otbn_set_ctrl_software_errs_fatal)
NAME_ONLY(otbn_set_ctrl_wfi_enable)
NAME_ONLY(otbn_err_bits_get)
NAME_ONLY(otbn_instruction_count_get)
NAME_ONLY(mmio_region_memcpy_to_mmio32)
NAME_ONLY(mmio_region_memcpy_from_mmio32)
