// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. Wiping, loading and transfers: what the driver and the post-quantum library share. No
// name here is one of OpenTitan's, so that the library links beside OpenTitan's own driver.

#ifndef SW_DEVICE_LIB_OTBN_IO_H_
#define SW_DEVICE_LIB_OTBN_IO_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hw/top/otbn_regs.h"
#include "sw/device/lib/base/hardened.h"
#include "sw/device/lib/otbn/image.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum otbn_io {
  kOtbnIoOk = kHardenedBoolTrue,
  /** A pointer is null, or a range lies outside its memory. */
  kOtbnIoBadArgs = 0x80c1,
  /** OTBN was running or paused. */
  kOtbnIoBusy,
  /** OTBN did not stop in time. */
  kOtbnIoTimeout,
  kOtbnIoLocked,
  /** LOAD_CHECKSUM, or a word that was read again, is wrong. */
  kOtbnIoDamaged,
} otbn_io_t;

/** Returns from the calling function unless `expression` is kOtbnIoOk. Tests the value twice. */
#define OTBN_IO_TRY(expression)           \
  do {                                    \
    otbn_io_t tried_ = (expression);      \
    if (launder32(tried_) != kOtbnIoOk) { \
      return tried_;                      \
    }                                     \
    if (tried_ != kOtbnIoOk) {            \
      return kOtbnIoDamaged;              \
    }                                     \
  } while (false)

// State and loading (commands.c).

/** Whether a value of STATUS is one that OTBN leaves on its own. */
static inline __attribute__((always_inline)) bool otbn_io_is_busy(uint32_t state) {
  return state != OTBN_STATUS_STATUS_VALUE_IDLE && state != OTBN_STATUS_STATUS_VALUE_PAUSED &&
         state != OTBN_STATUS_STATUS_VALUE_LOCKED;
}

otbn_io_t otbn_io_require_idle(void);

/** Polls until OTBN is no longer busy, and requires it to be idle then. */
otbn_io_t otbn_io_poll(uint32_t max_polls);

/** Compares LOAD_CHECKSUM with the value that it should have, twice. */
otbn_io_t otbn_io_require_checksum(uint32_t expected);

/** Clears LOAD_CHECKSUM, gives one of the two wipe commands, and waits for up to 2^20 polls. */
otbn_io_t otbn_io_wipe(uint32_t command);

/** Checks that images fit, and empties both memories and the checksum. */
otbn_io_t otbn_io_make_room(size_t imem_words, size_t dmem_words, otbn_addr_t dmem_addr);

otbn_io_t otbn_io_load(const otbn_plain_app_t *app);

// Plain transfers, in ascending order (copy.c). In these and the checked ones, a buffer has any
// alignment and length, and zeros complete the last word that is written.

void otbn_io_copy_to(volatile uint32_t *to, const void *from, size_t len);
void otbn_io_copy_from(void *to, const volatile uint32_t *from, size_t len);
void otbn_io_fill(volatile uint32_t *to, uint32_t value, size_t count);

// Checked transfers of DMEM, in random order (checked.c). OTBN may be paused.

/** These two check LOAD_CHECKSUM, and leave it 0. */
otbn_io_t otbn_io_write(otbn_addr_t dest, const void *src, size_t len);
otbn_io_t otbn_io_set(otbn_addr_t dest, uint32_t value, size_t len);

otbn_io_t otbn_io_read(otbn_addr_t src, void *dest, size_t len);
otbn_io_t otbn_io_compare(otbn_addr_t src, const void *expected, size_t len);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_OTBN_IO_H_
