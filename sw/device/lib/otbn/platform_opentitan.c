// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The platform functions in an OpenTitan tree. They poll, so they need no interrupt controller or
// timer; firmware that has those set up can define functions of its own, which replace these.

#include "sw/device/lib/base/random_order.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"

__attribute__((weak)) bool otbn_platform_wait_for_irq(uint32_t max_cycles) {
  // A poll takes at least one of OTBN's cycles.
  for (uint32_t polls = 0; polls < max_cycles && OTBN_REG(INTR_STATE) == 0; ++polls) {
  }
  return OTBN_REG(INTR_STATE) != 0;
}

__attribute__((weak)) uint32_t otbn_platform_random_word(void) {
  return random_order_random_word();
}
