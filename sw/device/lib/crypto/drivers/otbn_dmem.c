// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The driver's transfers. They visit the words in random order, so that a power trace does not
// show which word is on the bus.

#include "sw/device/lib/base/crc32.h"
#include "sw/device/lib/base/memory.h"
#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"

/** A walk from a random start, with a random odd stride, round a power of two. */
typedef struct order {
  size_t count;
  size_t mask;
  size_t position;
  size_t stride;
} order_t;

static order_t order_start(size_t count) {
  size_t mask = 0;
  while (mask + 1 < count) {
    mask = 2 * mask + 1;
  }
  uint32_t random = otbn_platform_random_word();
  return (order_t){.count = count, .mask = mask, .position = random, .stride = random >> 16 | 1};
}

/** The next index. `count` calls give each index once. */
static inline __attribute__((always_inline)) size_t order_next(order_t *order) {
  do {
    order->position = (order->position + order->stride) & order->mask;
  } while (order->position >= order->count);
  return order->position;
}

/** The size of some words, or one that no range check lets through. */
static size_t bytes_for(size_t num_words) {
  return 4 * size_min(num_words, OTBN_DMEM_SIZE_WORDS + 1);
}

static status_t require_open(const void *buffer, otbn_addr_t addr, size_t len) {
  if (buffer == NULL || addr % 4 != 0 || len > OTBN_DMEM_SIZE_BYTES ||
      addr > OTBN_DMEM_SIZE_BYTES - len) {
    return OTCRYPTO_BAD_ARGS;
  }
  return OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_PAUSED ? OTCRYPTO_OK : otbn_require_idle();
}

/** Writes `len` bytes whose words lie `step` bytes apart at `src`. */
static status_t write_words(size_t len, const uint8_t *src, size_t step, otbn_addr_t dest) {
  HARDENED_TRY(require_open(src, dest, len));
  order_t order = order_start(words_for(len));
  uint32_t checksum = 0;
  OTBN_REG(LOAD_CHECKSUM) = checksum;
  for (size_t left = order.count; left > 0; --left) {
    size_t index = order_next(&order);
    uint32_t word = word_from_bytes(src + step * index, len - 4 * index);
    mmio_region_write32(OTBN_DMEM, dest + 4 * index, word);
    checksum = otbn_crc32_add48(checksum, word, (uint16_t)(dest / 4 + index));
  }
  status_t status = otbn_require_checksum(checksum);
  // The checksum of a short secret gives it away.
  OTBN_REG(LOAD_CHECKSUM) = 0;
  return status;
}

status_t otbn_dmem_write_bytes(size_t len, const void *src, otbn_addr_t dest) {
  return write_words(len, src, 4, dest);
}

status_t otbn_dmem_write(size_t num_words, const uint32_t *src, otbn_addr_t dest) {
  return otbn_dmem_write_bytes(bytes_for(num_words), src, dest);
}

status_t otbn_dmem_set(size_t num_words, uint32_t value, otbn_addr_t dest) {
  status_t status = write_words(bytes_for(num_words), (const uint8_t *)&value, 0, dest);
  memory_erase(&value, sizeof(value));
  return status;
}

status_t otbn_dmem_read_bytes(size_t len, otbn_addr_t src, void *dest) {
  HARDENED_TRY(require_open(dest, src, len));
  order_t order = order_start(words_for(len));
  for (size_t left = order.count; left > 0; --left) {
    size_t at = 4 * order_next(&order);
    word_to_bytes(mmio_region_read32(OTBN_DMEM, src + at), (uint8_t *)dest + at, len - at);
  }
  return OTCRYPTO_OK;
}

status_t otbn_dmem_read(size_t num_words, otbn_addr_t src, uint32_t *dest) {
  return otbn_dmem_read_bytes(bytes_for(num_words), src, dest);
}

status_t otbn_dmem_compare_bytes(size_t len, otbn_addr_t src, const void *expected) {
  HARDENED_TRY(require_open(expected, src, len));
  order_t order = order_start(words_for(len));
  uint32_t difference = 0;
  for (size_t left = order.count; left > 0; --left) {
    size_t at = 4 * order_next(&order);
    uint32_t word = word_from_bytes((const uint8_t *)expected + at, len - at);
    size_t spare_bits = 8 * (4 - size_min(len - at, 4));
    difference |= (mmio_region_read32(OTBN_DMEM, src + at) ^ word) << spare_bits;
  }
  return difference == 0 ? OTCRYPTO_OK : OTCRYPTO_FATAL_ERR;
}
