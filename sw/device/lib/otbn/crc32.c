// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/otbn/crc32.h"

// The bit-reversed generator is P = 1 + x * kPolynomial, and kInverse is 1 / P mod x^32.
static const uint32_t kPolynomial = 0xedb88320;
static const uint32_t kInverse = 0xf7011641;

/**
 * Shifts 32 bits out of a CRC register: adds the multiple q * P that clears them, and keeps what
 * lies above. Both loops unroll into the shifts of the constants' set bits.
 */
static uint32_t shift_out(uint32_t bits) {
  uint32_t q = 0;
#pragma GCC unroll 32
  for (int i = 0; i < 32; ++i) {
    q ^= (kInverse >> i & 1) * (bits << i);
  }
  uint32_t above = 0;
#pragma GCC unroll 32
  for (int i = 0; i < 32; ++i) {
    above ^= (kPolynomial >> i & 1) * (q >> (31 - i));
  }
  return above;
}

uint32_t otbn_crc32_add48(uint32_t crc, uint32_t low, uint16_t high) {
  uint32_t state = shift_out(~crc ^ low) ^ high;
  return ~(state >> 16 ^ shift_out(state << 16));
}

uint32_t otbn_crc32_unfold(uint32_t *window) {
  uint32_t state = ~OTBN_CRC32_EMPTY;
  for (size_t i = 0; i < kOtbnCrcWindowWords; ++i) {
    state = shift_out(state ^ window[i]);
    ((volatile uint32_t *)window)[i] = 0;
  }
  return ~state;
}
