// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// ML-KEM's NTT (FIPS 203, algorithm 9) in C, as the yardstick for OTBN's. For each polynomial of
// 256 16-bit coefficients in the pipe, it sends back the transform and the cycles that it took.

#include "sw/device/runtime/soc.h"

enum { kN = 256, kQ = 3329, kRootOfUnity = 17 };

/** A constant factor, and floor(2^16 * value / q) for Shoup's multiplication. */
typedef struct factor {
  uint16_t value;
  uint16_t scaled;
} factor_t;

static factor_t zetas[kN / 2];

static factor_t factor(uint32_t value) { return (factor_t){value, (value << 16) / kQ}; }

/** A number in [0, 2q) that is congruent to x * by, for x below 2^16. */
static inline uint32_t multiply(uint32_t x, factor_t by) {
  return x * by.value - (x * by.scaled >> 16) * kQ;
}

static void compute_zetas(void) {
  uint32_t power = 1;
  for (uint32_t i = 0; i < kN / 2; ++i, power = power * kRootOfUnity % kQ) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 7; ++bit) {
      reversed |= (i >> bit & 1) << (6 - bit);
    }
    zetas[reversed] = factor(power);
  }
}

/** Coefficients are in [0, q) before and after. Each layer adds 2q to the bound; 15q < 2^16. */
static __attribute__((noinline)) void ntt(uint16_t f[kN]) {
  const factor_t *next_zeta = &zetas[1];
  for (size_t len = kN / 2; len >= 2; len /= 2) {
    for (uint16_t *start = f; start < f + kN; start += 2 * len) {
      factor_t zeta = *next_zeta++;
      for (size_t j = 0; j < len; ++j) {
        uint32_t t = multiply(start[j + len], zeta);
        start[j + len] = start[j] + 2 * kQ - t;
        start[j] += t;
      }
    }
  }
  for (size_t i = 0; i < kN; ++i) {
    int32_t less_q = (int32_t)multiply(f[i], factor(1)) - kQ;
    f[i] = less_q + (less_q >> 31 & kQ);
  }
}

int main(void) {
  compute_zetas();
  for (;;) {
    uint16_t f[kN];
    soc_read(f, sizeof(f));
    uint32_t start = SOC->cycles;
    ntt(f);
    uint32_t cycles = SOC->cycles - start;
    soc_write(f, sizeof(f));
    soc_write(&cycles, sizeof(cycles));
  }
}
