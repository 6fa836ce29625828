// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Access to a device's registers and memories, which take whole aligned words only.

#ifndef SW_DEVICE_LIB_BASE_MMIO_H_
#define SW_DEVICE_LIB_BASE_MMIO_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A device's address range. Offsets into it are in bytes, and multiples of 4. */
typedef struct mmio_region {
  volatile void *base;
} mmio_region_t;

static inline mmio_region_t mmio_region_from_addr(uintptr_t address) {
  mmio_region_t region = {(volatile void *)address};
  return region;
}

static inline volatile uint32_t *mmio_region_word(mmio_region_t region, size_t offset) {
  return (volatile uint32_t *)((volatile uint8_t *)region.base + offset);
}

static inline uint32_t mmio_region_read32(mmio_region_t region, size_t offset) {
  return *mmio_region_word(region, offset);
}

static inline void mmio_region_write32(mmio_region_t region, size_t offset, uint32_t value) {
  *mmio_region_word(region, offset) = value;
}

// The rest is internal.

/** Writes `len` bytes of any alignment, in ascending order. Zeros complete the last word. */
void mmio_region_memcpy_to_mmio32(mmio_region_t region, size_t offset, const void *src, size_t len);

/** Reads `len` bytes into a buffer of any alignment. */
void mmio_region_memcpy_from_mmio32(mmio_region_t region, size_t offset, void *dest, size_t len);

/** Writes `value` to `count` consecutive words. */
void mmio_region_fill32(mmio_region_t region, size_t offset, uint32_t value, size_t count);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_BASE_MMIO_H_
