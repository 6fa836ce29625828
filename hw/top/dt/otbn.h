// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The chip's table of OTBN instances. An OpenTitan tree generates a file of its own at this path.

#ifndef HW_TOP_DT_OTBN_H_
#define HW_TOP_DT_OTBN_H_

#include <stdint.h>

#include "sw/device/lib/base/otbn_platform.h"

typedef enum dt_otbn {
  kDtOtbn = 0,
  kDtOtbnCount,
} dt_otbn_t;

typedef enum dt_otbn_irq {
  kDtOtbnIrqDone = 0,
} dt_otbn_irq_t;

/** The address of an instance's registers. */
static inline __attribute__((always_inline)) uint32_t dt_otbn_primary_reg_block(dt_otbn_t dt) {
  (void)dt;
  return OTBN_BASE_ADDR;
}

#endif  // HW_TOP_DT_OTBN_H_
