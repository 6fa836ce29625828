// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The result type of the OTBN driver, with the values that OpenTitan's crypto library gives it.

#ifndef SW_DEVICE_LIB_BASE_STATUS_H_
#define SW_DEVICE_LIB_BASE_STATUS_H_

#include <stdbool.h>
#include <stdint.h>

#include "sw/device/lib/base/hardened.h"

typedef struct status {
  int32_t value;
} status_t;

#ifndef OTBN_CONSTANT_SYMBOLS
/** See crypto/drivers/otbn.h. OpenTitan's file at this path leaves this undefined. */
#define OTBN_CONSTANT_SYMBOLS 1
#endif

#define OTCRYPTO_OK ((status_t){kHardenedBoolTrue})
#define OTCRYPTO_BAD_ARGS ((status_t){(int32_t)0x8000fea3})
#define OTCRYPTO_RECOV_ERR ((status_t){(int32_t)0x8000534a})
#define OTCRYPTO_FATAL_ERR ((status_t){(int32_t)0x80006d89})
#define OTCRYPTO_ASYNC_INCOMPLETE ((status_t){(int32_t)0x8000ea4e})

static inline bool status_ok(status_t status) { return status.value == OTCRYPTO_OK.value; }

/** Returns from the calling function unless `expression` is OK. Tests the value twice. */
#define HARDENED_TRY(expression)                                  \
  do {                                                            \
    status_t tried_ = (expression);                               \
    if (launder32((uint32_t)tried_.value) != kHardenedBoolTrue) { \
      return tried_;                                              \
    }                                                             \
    if (!status_ok(tried_)) {                                     \
      return OTCRYPTO_FATAL_ERR;                                  \
    }                                                             \
  } while (false)

#endif  // SW_DEVICE_LIB_BASE_STATUS_H_
