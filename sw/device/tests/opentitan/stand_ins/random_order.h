// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// base/random_order.h.

#ifndef SW_DEVICE_TESTS_OPENTITAN_STAND_INS_RANDOM_ORDER_H_
#define SW_DEVICE_TESTS_OPENTITAN_STAND_INS_RANDOM_ORDER_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

uint32_t random_order_random_word(void);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_TESTS_OPENTITAN_STAND_INS_RANDOM_ORDER_H_
