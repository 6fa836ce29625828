// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The driver's commands and state.

#include "sw/device/lib/crypto/drivers/otbn.h"

#include "sw/device/lib/crypto/drivers/otbn_access.h"

enum { kMaxRunPolls = 1 << 28, kMaxWipePolls = 1 << 20 };

/** Polls until OTBN is no longer busy. */
static status_t poll_until_stopped(uint32_t max_polls) {
  for (uint32_t polls = 0; polls < max_polls; ++polls) {
    uint32_t state = OTBN_REG(STATUS);
    if (state == OTBN_STATUS_STATUS_VALUE_IDLE || state == OTBN_STATUS_STATUS_VALUE_LOCKED ||
        state == OTBN_STATUS_STATUS_VALUE_PAUSED) {
      break;
    }
  }
  return otbn_require_idle();
}

status_t otbn_execute(void) {
  HARDENED_TRY(otbn_require_idle());
  OTBN_REG(CMD) = OTBN_CMD_CMD_VALUE_EXECUTE;
  return OTCRYPTO_OK;
}

status_t otbn_busy_wait_for_done(void) {
  HARDENED_TRY(poll_until_stopped(kMaxRunPolls));
  return otbn_err_bits_get() == 0 ? OTCRYPTO_OK : OTCRYPTO_RECOV_ERR;
}

static status_t wipe(uint32_t command) {
  // Straight after reset, OTBN is still wiping its registers.
  if (OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT) {
    HARDENED_TRY(poll_until_stopped(kMaxWipePolls));
  }
  HARDENED_TRY(otbn_require_idle());
  // This breaks the seal of otbn_seal.h, and starts the checksum of a load.
  OTBN_REG(LOAD_CHECKSUM) = 0;
  OTBN_REG(CMD) = command;
  return poll_until_stopped(kMaxWipePolls);
}

status_t otbn_imem_sec_wipe(void) { return wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_IMEM); }

status_t otbn_dmem_sec_wipe(void) { return wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM); }

static status_t set_ctrl(uint32_t bit, bool enable) {
  HARDENED_TRY(otbn_require_idle());
  OTBN_REG(CTRL) = (OTBN_REG(CTRL) & ~(1u << bit)) | (uint32_t)enable << bit;
  return OTCRYPTO_OK;
}

status_t otbn_set_ctrl_software_errs_fatal(bool enable) {
  return set_ctrl(OTBN_CTRL_SOFTWARE_ERRS_FATAL_BIT, enable);
}

status_t otbn_set_ctrl_wfi_enable(bool enable) {
  return set_ctrl(OTBN_CTRL_WFI_ENABLED_BIT, enable);
}

uint32_t otbn_err_bits_get(void) { return OTBN_REG(ERR_BITS); }

uint32_t otbn_instruction_count_get(void) { return OTBN_REG(INSN_CNT); }
