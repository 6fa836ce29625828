// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// These are weak, so that they give way to OpenTitan's own if both are linked.

#include "sw/device/lib/base/mmio.h"

#include "sw/device/lib/otbn/io.h"

__attribute__((weak)) void mmio_region_memcpy_to_mmio32(mmio_region_t region, size_t offset,
                                                        const void *src, size_t len) {
  otbn_io_copy_to(mmio_region_word(region, offset), src, len);
}

__attribute__((weak)) void mmio_region_memcpy_from_mmio32(mmio_region_t region, size_t offset,
                                                          void *dest, size_t len) {
  otbn_io_copy_from(dest, mmio_region_word(region, offset), len);
}

void mmio_region_fill32(mmio_region_t region, size_t offset, uint32_t value, size_t count) {
  otbn_io_fill(mmio_region_word(region, offset), value, count);
}
