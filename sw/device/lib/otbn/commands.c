// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/registers.h"

enum { kMaxWipePolls = 1 << 20 };

otbn_io_t otbn_io_require_idle(void) {
  uint32_t state = OTBN_REG(STATUS);
  if (state == OTBN_STATUS_STATUS_VALUE_IDLE) {
    return kOtbnIoOk;
  }
  return state == OTBN_STATUS_STATUS_VALUE_LOCKED ? kOtbnIoLocked : kOtbnIoBusy;
}

otbn_io_t otbn_io_poll(uint32_t max_polls) {
  for (uint32_t polls = 0; polls < max_polls; ++polls) {
    if (!otbn_io_is_busy(OTBN_REG(STATUS))) {
      return otbn_io_require_idle();
    }
  }
  return kOtbnIoTimeout;
}

otbn_io_t otbn_io_require_checksum(uint32_t expected) {
  if (OTBN_REG(LOAD_CHECKSUM) != launder32(expected) || OTBN_REG(LOAD_CHECKSUM) != expected) {
    return kOtbnIoDamaged;
  }
  return kOtbnIoOk;
}

otbn_io_t otbn_io_wipe(uint32_t command) {
  // Straight after reset, OTBN is still wiping its registers.
  if (OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT) {
    OTBN_IO_TRY(otbn_io_poll(kMaxWipePolls));
  }
  OTBN_IO_TRY(otbn_io_require_idle());
  OTBN_REG(LOAD_CHECKSUM) = 0;
  OTBN_REG(CMD) = command;
  return otbn_io_poll(kMaxWipePolls);
}

otbn_io_t otbn_io_make_room(size_t imem_words, size_t dmem_words, otbn_addr_t dmem_addr) {
  if (imem_words == 0 || imem_words > OTBN_IMEM_SIZE_WORDS || dmem_words > OTBN_DMEM_SIZE_WORDS ||
      dmem_addr % 4 != 0 || dmem_addr / 4 > OTBN_DMEM_SIZE_WORDS - dmem_words) {
    return kOtbnIoBadArgs;
  }
  OTBN_IO_TRY(otbn_io_wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_IMEM));
  return otbn_io_wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM);
}

otbn_io_t otbn_io_load(const otbn_plain_app_t *app) {
  if (app == NULL) {
    return kOtbnIoBadArgs;
  }
  size_t imem_len = (size_t)(app->imem_end - app->imem_start);
  size_t dmem_len = (size_t)(app->dmem_data_end - app->dmem_data_start);
  OTBN_IO_TRY(
      otbn_io_make_room(words_for(imem_len), words_for(dmem_len), app->dmem_data_start_addr));
  otbn_io_copy_to(&OTBN_IMEM_WORD(0), app->imem_start, imem_len);
  otbn_io_copy_to(&OTBN_DMEM_WORD(app->dmem_data_start_addr), app->dmem_data_start, dmem_len);
  return otbn_io_require_checksum(app->checksum);
}
