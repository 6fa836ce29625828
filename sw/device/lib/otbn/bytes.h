// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. Bytes and words in RAM. No function here branches on the data.

#ifndef SW_DEVICE_LIB_OTBN_BYTES_H_
#define SW_DEVICE_LIB_OTBN_BYTES_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sw/device/lib/base/hardened.h"
#include "sw/device/lib/base/macros.h"

static inline size_t size_min(size_t a, size_t b) { return a < b ? a : b; }

/** The number of words that `len` bytes take up. */
static inline size_t words_for(size_t len) { return len / 4 + (len % 4 != 0); }

/** The little-endian word made of the first `len` bytes, or of the first four. */
static inline uint32_t word_from_bytes(const uint8_t *bytes, size_t len) {
  uint32_t word = 0;
  for (size_t i = size_min(len, 4); i > 0; --i) {
    word = word << 8 | bytes[i - 1];
  }
  return word;
}

/** Stores a word's low `len` bytes, or all four. */
static inline void word_to_bytes(uint32_t word, uint8_t *bytes, size_t len) {
  for (size_t i = 0; i < size_min(len, 4); ++i) {
    bytes[i] = (uint8_t)(word >> 8 * i);
  }
}

// Whole words at any address. Ibex splits a misaligned access in two, which is quicker than
// shifting bytes into place, but a compiler does not count on that.
#if defined(__riscv) && !defined(OTBN_STRICT_ALIGNMENT)

static inline __attribute__((always_inline)) uint32_t otbn_load_word(const uint8_t *bytes) {
  uint32_t word;
  __asm__ volatile("lw %0, %1" : "=r"(word) : "m"(*(const uint8_t (*)[4])bytes));
  return word;
}

static inline __attribute__((always_inline)) void otbn_store_word(uint32_t word, uint8_t *bytes) {
  __asm__ volatile("sw %1, %0" : "=m"(*(uint8_t (*)[4])bytes) : "r"(word));
}

#else

typedef uint32_t __attribute__((may_alias)) otbn_buffer_word_t;

static inline uint32_t otbn_load_word(const uint8_t *bytes) {
  return (uintptr_t)bytes % 4 == 0 ? *(const otbn_buffer_word_t *)bytes : word_from_bytes(bytes, 4);
}

static inline void otbn_store_word(uint32_t word, uint8_t *bytes) {
  if ((uintptr_t)bytes % 4 == 0) {
    *(otbn_buffer_word_t *)bytes = word;
  } else {
    word_to_bytes(word, bytes, 4);
  }
}

#endif

/** Whether two byte strings are equal. */
static inline bool memory_equal(const void *a, const void *b, size_t len) {
  uint32_t difference = 0;
  for (size_t i = 0; i < len; ++i) {
    difference =
        launder32(difference | (uint32_t)(((const uint8_t *)a)[i] ^ ((const uint8_t *)b)[i]));
  }
  return difference == 0;
}

/** Writes zeros, even where the compiler sees no later read. */
static inline void memory_erase(void *buffer, size_t len) {
  for (size_t i = 0; i < len; ++i) {
    ((volatile uint8_t *)buffer)[i] = 0;
  }
}

#endif  // SW_DEVICE_LIB_OTBN_BYTES_H_
