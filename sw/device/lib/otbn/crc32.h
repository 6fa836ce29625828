// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. zlib's CRC-32, without tables, so that the data steers no address.

#ifndef SW_DEVICE_LIB_OTBN_CRC32_H_
#define SW_DEVICE_LIB_OTBN_CRC32_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Continues a CRC, 0 at first, over six bytes: `low`, then `high`, both little-endian. */
uint32_t otbn_crc32_add48(uint32_t crc, uint32_t low, uint16_t high);

// A long message need not be divided word by word. The generator divides the sparse polynomial
// x^300 + x^155 + x^117 + x^89 + 1, so a word can be taken out of the message and added to it
// again 145, 183, 211 and 300 bits later, which does not change the CRC. Only the last ten words,
// the window, are then left to divide.

enum { kOtbnCrcWindowWords = 10 };

/** Appends a word to a window, which is zero at first, and folds its oldest word into the rest. */
static inline __attribute__((always_inline)) void otbn_crc32_fold(uint32_t *window, uint32_t word) {
  static const uint16_t kDistances[] = {300 - 155, 300 - 117, 300 - 89, 300};
  uint32_t oldest = window[0];
#pragma GCC unroll 10
  for (size_t i = 1; i < kOtbnCrcWindowWords; ++i) {
    window[i - 1] = window[i];
  }
  window[kOtbnCrcWindowWords - 1] = word;
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i) {
    window[kDistances[i] / 32 - 1] ^= oldest << kDistances[i] % 32;
    window[kDistances[i] / 32] ^= oldest >> (32 - kDistances[i] % 32);
  }
}

/** Erases a window, and gives the CRC of its message as continued from OTBN_CRC32_EMPTY. */
uint32_t otbn_crc32_unfold(uint32_t *window);

/** The CRC whose register is zero, which leading zeros therefore do not change. */
#define OTBN_CRC32_EMPTY UINT32_MAX

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_OTBN_CRC32_H_
