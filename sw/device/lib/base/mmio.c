// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/base/mmio.h"

#include "sw/device/lib/base/memory.h"

/** A word of a buffer that was declared with another type. */
typedef uint32_t __attribute__((may_alias)) buffer_word_t;

enum { kBlockWords = 8 };

/** Copies ascending words. Loads come in pairs because Ibex stalls a store of the last load. */
static void copy_words(volatile buffer_word_t *to, const volatile buffer_word_t *from,
                       size_t count) {
  const volatile buffer_word_t *end = from + count;
  const volatile buffer_word_t *blocks_end = end - count % kBlockWords;
  for (; from != blocks_end; from += kBlockWords, to += kBlockWords) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kBlockWords; i += 2) {
      uint32_t first = from[i];
      uint32_t second = from[i + 1];
      to[i] = first;
      to[i + 1] = second;
    }
  }
  while (from != end) {
    *to++ = *from++;
  }
}

/** How many leading words of a buffer can be moved as words. */
static size_t aligned_words(const void *buffer, size_t len) {
  return (uintptr_t)buffer % 4 == 0 ? len / 4 : 0;
}

void mmio_region_memcpy_to_mmio32(mmio_region_t region, size_t offset, const void *src,
                                  size_t len) {
  size_t words = aligned_words(src, len);
  copy_words(mmio_region_word(region, offset), src, words);
  for (size_t at = 4 * words; at < len; at += 4) {
    mmio_region_write32(region, offset + at, word_from_bytes((const uint8_t *)src + at, len - at));
  }
}

void mmio_region_memcpy_from_mmio32(mmio_region_t region, size_t offset, void *dest, size_t len) {
  size_t words = aligned_words(dest, len);
  copy_words(dest, mmio_region_word(region, offset), words);
  for (size_t at = 4 * words; at < len; at += 4) {
    word_to_bytes(mmio_region_read32(region, offset + at), (uint8_t *)dest + at, len - at);
  }
}

void mmio_region_fill32(mmio_region_t region, size_t offset, uint32_t value, size_t count) {
  volatile uint32_t *to = mmio_region_word(region, offset);
  volatile uint32_t *end = to + count;
  volatile uint32_t *blocks_end = end - count % kBlockWords;
  for (; to != blocks_end; to += kBlockWords) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kBlockWords; ++i) {
      to[i] = value;
    }
  }
  while (to != end) {
    *to++ = value;
  }
}
