// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// base/status.h: the type alone. Any value of 0 or more is OK.

#ifndef SW_DEVICE_TESTS_OPENTITAN_STAND_INS_STATUS_H_
#define SW_DEVICE_TESTS_OPENTITAN_STAND_INS_STATUS_H_

#include <stdbool.h>
#include <stdint.h>

typedef struct status {
  int32_t value;
} status_t;

static inline bool status_ok(status_t status) { return status.value >= 0; }

#endif  // SW_DEVICE_TESTS_OPENTITAN_STAND_INS_STATUS_H_
