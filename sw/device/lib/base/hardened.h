// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Values and helpers for decisions that one glitch must not be able to turn.

#ifndef SW_DEVICE_LIB_BASE_HARDENED_H_
#define SW_DEVICE_LIB_BASE_HARDENED_H_

#include <stdint.h>

/** A truth value whose two codes are eight bits apart. Treat anything but true as false. */
typedef enum hardened_bool {
  kHardenedBoolTrue = 0x739,
  kHardenedBoolFalse = 0x1d4,
} hardened_bool_t;

/** Returns its argument, but hides that from the compiler, which so keeps a redundant check. */
static inline uint32_t launder32(uint32_t value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

#endif  // SW_DEVICE_LIB_BASE_HARDENED_H_
