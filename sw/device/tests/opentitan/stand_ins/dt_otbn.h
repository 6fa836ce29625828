// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// hw/top/dt/otbn.h: the address comes from a function.

#ifndef SW_DEVICE_TESTS_OPENTITAN_STAND_INS_DT_OTBN_H_
#define SW_DEVICE_TESTS_OPENTITAN_STAND_INS_DT_OTBN_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dt_otbn { kDtOtbn, kDtOtbnCount } dt_otbn_t;
typedef enum dt_otbn_irq { kDtOtbnIrqDone } dt_otbn_irq_t;

uint32_t dt_otbn_primary_reg_block(dt_otbn_t dt);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_TESTS_OPENTITAN_STAND_INS_DT_OTBN_H_
