// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Checked transfers. They visit the whole words in random order, so that a power trace does not
// show which is on the bus. The bytes of a last, partial word come after them.

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/crc32.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"

/** Below this, dividing word by word is quicker than dividing a window. */
enum { kFewestWordsToFold = 8 };

/** More than write_words() takes of the stack; sw/device/tests/residue_test.c tries that. */
enum { kFrameWords = 64 };

/** A walk round a buffer, from a random word, with a random stride. All three are in bytes. */
typedef struct order {
  uint32_t size;
  uint32_t position;
  uint32_t stride;
} order_t;

/** The binary form of Euclid's algorithm, since a division takes Ibex 37 cycles. */
static bool are_coprime(uint32_t any, uint32_t odd) {
  while (any > 1) {
    if (any % 2 == 0) {
      any /= 2;
    } else if (any >= odd) {
      any -= odd;
    } else {
      uint32_t smaller = any;
      any = odd - any;
      odd = smaller;
    }
  }
  return any == 1 || odd == 1;
}

static __attribute__((noinline)) order_t order_start(uint32_t count) {
  if (count < 2) {
    return (order_t){4 * count, 0, 0};
  }
  uint32_t random = otbn_platform_random_word();
  // The search ends at the latest at the greatest odd number below `count`.
  uint32_t stride = (random >> 16) * (count - 1) >> 16 | 1;
  while (!are_coprime(count, stride)) {
    stride += 2;
  }
  return (order_t){4 * count, 4 * ((random & UINT16_MAX) * count >> 16), 4 * stride};
}

/** The next word's offset, without a branch. A call for each word gives each word once. */
static inline __attribute__((always_inline)) uint32_t order_next(order_t *order) {
  uint32_t position = order->position;
  order->position -= order->stride;
  order->position += order->size & -(order->position >> 31);
  return position;
}

static otbn_io_t require_open(const void *buffer, otbn_addr_t addr, size_t len) {
  if (buffer == NULL || addr % 4 != 0 || len > OTBN_DMEM_SIZE_BYTES ||
      addr > OTBN_DMEM_SIZE_BYTES - len) {
    return kOtbnIoBadArgs;
  }
  return OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_PAUSED ? kOtbnIoOk : otbn_io_require_idle();
}

/** What is written: the word at each offset into `bytes`, after that is ANDed with `mask`. */
typedef struct source {
  const uint8_t *bytes;
  uint32_t mask;
} source_t;

/** Writes pairs of words. Each word adds itself and its index to the CRC, so a pair adds three. */
static __attribute__((noinline)) void write_pairs(uint32_t *restrict window, order_t *walk,
                                                  otbn_addr_t dest, source_t source, size_t pairs) {
  volatile uint32_t *to = &OTBN_DMEM_WORD(dest);
  order_t order = *walk;
  uint32_t folded[kOtbnCrcWindowWords] = {0};
  for (; pairs > 0; --pairs) {
    uint32_t first_at = order_next(&order);
    uint32_t second_at = order_next(&order);
    uint32_t first = otbn_load_word(source.bytes + (first_at & source.mask));
    uint32_t second = otbn_load_word(source.bytes + (second_at & source.mask));
    to[first_at / 4] = first;
    to[second_at / 4] = second;
    otbn_crc32_fold(folded, first);
    otbn_crc32_fold(folded, (dest + first_at) / 4 | second << 16);
    otbn_crc32_fold(folded, second >> 16 | (dest + second_at) / 4 << 16);
  }
#pragma GCC unroll 10
  for (size_t i = 0; i < kOtbnCrcWindowWords; ++i) {
    window[i] = folded[i];
  }
  walk->position = order.position;
}

static uint32_t write_word(uint32_t checksum, otbn_addr_t addr, uint32_t word) {
  OTBN_DMEM_WORD(addr) = word;
  return otbn_crc32_add48(checksum, word, (uint16_t)(addr / 4));
}

static __attribute__((noinline)) otbn_io_t write_words(otbn_addr_t dest, source_t source,
                                                       size_t len) {
  OTBN_IO_TRY(require_open(source.bytes, dest, len));
  size_t left = len / 4;
  order_t order = order_start(left);
  uint32_t checksum = OTBN_CRC32_EMPTY;
  OTBN_REG(LOAD_CHECKSUM) = checksum;
  if (left >= kFewestWordsToFold) {
    uint32_t window[kOtbnCrcWindowWords];
    write_pairs(window, &order, dest, source, left / 2);
    checksum = otbn_crc32_unfold(window);
    left %= 2;
  }
  for (; left > 0; --left) {
    uint32_t at = order_next(&order);
    checksum = write_word(checksum, dest + at, otbn_load_word(source.bytes + (at & source.mask)));
  }
  if (len % 4 != 0) {
    uint32_t last = word_from_bytes(source.bytes + (order.size & source.mask), len % 4);
    checksum = write_word(checksum, dest + order.size, last);
  }
  otbn_io_t result = otbn_io_require_checksum(checksum);
  // The checksum of a short secret gives it away.
  OTBN_REG(LOAD_CHECKSUM) = 0;
  return result;
}

/** Overwrites the frames of the last call, where a compiler may have left parts of a checksum. */
static __attribute__((noinline)) void erase_stack(void) {
  volatile uint32_t frame[kFrameWords];
#pragma GCC unroll 64
  for (size_t i = 0; i < kFrameWords; ++i) {
    frame[i] = 0;
  }
  (void)frame;
}

otbn_io_t otbn_io_write(otbn_addr_t dest, const void *src, size_t len) {
  otbn_io_t result = write_words(dest, (source_t){src, UINT32_MAX}, len);
  erase_stack();
  return result;
}

otbn_io_t otbn_io_set(otbn_addr_t dest, uint32_t value, size_t len) {
  otbn_io_t result = write_words(dest, (source_t){(const uint8_t *)&value, 0}, len);
  erase_stack();
  memory_erase(&value, sizeof(value));
  return result;
}

otbn_io_t otbn_io_read(otbn_addr_t src, void *dest, size_t len) {
  OTBN_IO_TRY(require_open(dest, src, len));
  const volatile uint8_t *from = (volatile uint8_t *)&OTBN_DMEM_WORD(src);
  order_t order = order_start(len / 4);
  uint32_t first = order.position;
  for (bool more = order.size > 0; more; more = order.position != first) {
    uint32_t word = *(const volatile uint32_t *)(from + order.position);
    uint8_t *to = (uint8_t *)dest + order_next(&order);
    // This keeps the step between the load and the store, where Ibex would stall.
    order.position = launder32(order.position);
    otbn_store_word(word, to);
  }
  if (len % 4 != 0) {
    word_to_bytes(OTBN_DMEM_WORD(src + order.size), (uint8_t *)dest + order.size, len % 4);
  }
  return kOtbnIoOk;
}

otbn_io_t otbn_io_compare(otbn_addr_t src, const void *expected, size_t len) {
  OTBN_IO_TRY(require_open(expected, src, len));
  const volatile uint8_t *from = (volatile uint8_t *)&OTBN_DMEM_WORD(src);
  order_t order = order_start(len / 4);
  uint32_t difference = 0;
  uint32_t first = order.position;
  for (bool more = order.size > 0; more; more = order.position != first) {
    uint32_t word = otbn_load_word((const uint8_t *)expected + order.position);
    difference |= word ^ *(const volatile uint32_t *)(from + order_next(&order));
  }
  if (len % 4 != 0) {
    uint32_t last = word_from_bytes((const uint8_t *)expected + order.size, len % 4);
    difference |= (OTBN_DMEM_WORD(src + order.size) ^ last) << 8 * (4 - len % 4);
  }
  return difference == 0 ? kOtbnIoOk : kOtbnIoDamaged;
}
