// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The two functions of the C library that the compiler calls on its own.

#include <stddef.h>
#include <stdint.h>

void *memcpy(void *dest, const void *src, size_t len) {
  for (size_t i = 0; i < len; ++i) {
    ((uint8_t *)dest)[i] = ((const uint8_t *)src)[i];
  }
  return dest;
}

void *memset(void *dest, int value, size_t len) {
  for (size_t i = 0; i < len; ++i) {
    ((uint8_t *)dest)[i] = (uint8_t)value;
  }
  return dest;
}
