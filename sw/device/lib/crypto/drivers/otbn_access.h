// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. Unchecked access to the chip's one OTBN, for the driver and the libraries built on it.

#ifndef SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_
#define SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_

#include "hw/ip/otbn/data/otbn_regs.h"
#include "sw/device/lib/base/mmio.h"
#include "sw/device/lib/base/otbn_platform.h"
#include "sw/device/lib/base/status.h"

#define OTBN_IMEM mmio_region_from_addr(OTBN_BASE_ADDR + OTBN_IMEM_REG_OFFSET)
#define OTBN_DMEM mmio_region_from_addr(OTBN_BASE_ADDR + OTBN_DMEM_REG_OFFSET)

/** A register, by its name in the manual. */
#define OTBN_REG(name) \
  (*mmio_region_word(mmio_region_from_addr(OTBN_BASE_ADDR), OTBN_##name##_REG_OFFSET))

/** OK if OTBN is idle, or else the status that the driver gives for its state. */
static inline status_t otbn_require_idle(void) {
  uint32_t state = OTBN_REG(STATUS);
  if (state == OTBN_STATUS_STATUS_VALUE_IDLE) {
    return OTCRYPTO_OK;
  }
  return state == OTBN_STATUS_STATUS_VALUE_LOCKED ? OTCRYPTO_FATAL_ERR : OTCRYPTO_ASYNC_INCOMPLETE;
}

/** Compares LOAD_CHECKSUM with the value that it should have, twice. */
static inline status_t otbn_require_checksum(uint32_t expected) {
  if (OTBN_REG(LOAD_CHECKSUM) != launder32(expected) || OTBN_REG(LOAD_CHECKSUM) != expected) {
    return OTCRYPTO_FATAL_ERR;
  }
  return OTCRYPTO_OK;
}

#endif  // SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_
