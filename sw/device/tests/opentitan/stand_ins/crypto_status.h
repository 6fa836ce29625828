// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// crypto/impl/status.h, in the form whose errors also tell their line.

#ifndef SW_DEVICE_TESTS_OPENTITAN_STAND_INS_CRYPTO_STATUS_H_
#define SW_DEVICE_TESTS_OPENTITAN_STAND_INS_CRYPTO_STATUS_H_

#include "sw/device/lib/base/hardened.h"
#include "sw/device/lib/base/status.h"

#define STAND_IN_ERROR(code) ((status_t){INT32_MIN | (__LINE__ & 0x7ff) << 5 | (code)})
#define STAND_IN_CODE(status) ((status).value & 0x1f)

#define OTCRYPTO_OK ((status_t){kHardenedBoolTrue})
#define OTCRYPTO_BAD_ARGS STAND_IN_ERROR(3)
#define OTCRYPTO_FATAL_ERR STAND_IN_ERROR(9)
#define OTCRYPTO_RECOV_ERR STAND_IN_ERROR(10)
#define OTCRYPTO_NOT_IMPLEMENTED STAND_IN_ERROR(12)
#define OTCRYPTO_ASYNC_INCOMPLETE STAND_IN_ERROR(14)

#define HARDENED_TRY(expression)               \
  do {                                         \
    status_t outcome_ = (expression);          \
    if (outcome_.value < 0) {                  \
      return outcome_;                         \
    }                                          \
    if (outcome_.value != kHardenedBoolTrue) { \
      __builtin_trap();                        \
    }                                          \
  } while (false)

#endif  // SW_DEVICE_TESTS_OPENTITAN_STAND_INS_CRYPTO_STATUS_H_
