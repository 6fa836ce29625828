// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the chip's libraries define, for the simulated system.

#include "hw/top/dt/otbn.h"
#include "sw/device/lib/base/random_order.h"
#include "sw/device/runtime/soc.h"

uint32_t dt_otbn_primary_reg_block(dt_otbn_t dt) { return dt == kDtOtbn ? 0x41130000 : 0; }

uint32_t random_order_random_word(void) { return SOC->random; }
