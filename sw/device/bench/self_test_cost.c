// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Writes the power-on self-test's cycles and bytes of stack to the pipe, as two words.

#include "sw/device/lib/pqc/self_test.h"
#include "sw/device/runtime/soc.h"

int main(void) {
  static SOC_UNCLEARED pqc_self_test_space_t space;
  soc_cost_t cost = {0};
  pqc_status_t status = SOC_MEASURE(&cost, pqc_self_test(&space));
  soc_write(&cost, sizeof(cost));
  return status != kPqcOk;
}
