// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Plain transfers. Loads come in pairs because Ibex stalls a store of the last load.

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"

enum { kBlockWords = 8, kBlockBytes = 4 * kBlockWords };

void otbn_io_copy_to(volatile uint32_t *to, const void *from, size_t len) {
  const uint8_t *bytes = from;
  for (volatile uint32_t *end = to + len / kBlockBytes * kBlockWords; to != end;
       to += kBlockWords, bytes += kBlockBytes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kBlockWords; i += 2) {
      uint32_t first = otbn_load_word(bytes + 4 * i);
      uint32_t second = otbn_load_word(bytes + 4 * i + 4);
      to[i] = first;
      to[i + 1] = second;
    }
  }
  for (len %= kBlockBytes; len >= 4; len -= 4, bytes += 4) {
    *to++ = otbn_load_word(bytes);
  }
  if (len > 0) {
    *to = word_from_bytes(bytes, len);
  }
}

void otbn_io_copy_from(void *to, const volatile uint32_t *from, size_t len) {
  uint8_t *bytes = to;
  for (const volatile uint32_t *end = from + len / kBlockBytes * kBlockWords; from != end;
       from += kBlockWords, bytes += kBlockBytes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kBlockWords; i += 2) {
      uint32_t first = from[i];
      uint32_t second = from[i + 1];
      otbn_store_word(first, bytes + 4 * i);
      otbn_store_word(second, bytes + 4 * i + 4);
    }
  }
  for (len %= kBlockBytes; len >= 4; len -= 4, bytes += 4) {
    otbn_store_word(*from++, bytes);
  }
  if (len > 0) {
    word_to_bytes(*from, bytes, len);
  }
}

void otbn_io_fill(volatile uint32_t *to, uint32_t value, size_t count) {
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
