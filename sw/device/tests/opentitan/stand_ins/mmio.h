// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// base/mmio.h, as in a host test: a region holds no pointer, and each access is a call.

#ifndef SW_DEVICE_TESTS_OPENTITAN_STAND_INS_MMIO_H_
#define SW_DEVICE_TESTS_OPENTITAN_STAND_INS_MMIO_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mmio_region {
  uintptr_t token;
} mmio_region_t;

mmio_region_t mmio_region_from_addr(uintptr_t address);
uint32_t mmio_region_read32(mmio_region_t region, ptrdiff_t offset);
void mmio_region_write32(mmio_region_t region, ptrdiff_t offset, uint32_t value);
void mmio_region_memcpy_to_mmio32(mmio_region_t region, uint32_t offset, const void *src,
                                  size_t len);
void mmio_region_memcpy_from_mmio32(mmio_region_t region, uint32_t offset, void *dest, size_t len);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_TESTS_OPENTITAN_STAND_INS_MMIO_H_
