// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/base/memory.h"

#include "sw/device/lib/base/hardened.h"

bool memory_equal(const void *a, const void *b, size_t len) {
  uint32_t difference = 0;
  for (size_t i = 0; i < len; ++i) {
    difference = launder32(difference | (((const uint8_t *)a)[i] ^ ((const uint8_t *)b)[i]));
  }
  return difference == 0;
}

void memory_erase(void *buffer, size_t len) {
  for (size_t i = 0; i < len; ++i) {
    ((volatile uint8_t *)buffer)[i] = 0;
  }
}
