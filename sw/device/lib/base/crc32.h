// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. zlib's CRC-32, without tables, so that the data steers no address.

#ifndef SW_DEVICE_LIB_BASE_CRC32_H_
#define SW_DEVICE_LIB_BASE_CRC32_H_

#include <stdint.h>

/** Continues a CRC, 0 at first, over six bytes: `low`, then `high`, both little-endian. */
uint32_t otbn_crc32_add48(uint32_t crc, uint32_t low, uint16_t high);

#endif  // SW_DEVICE_LIB_BASE_CRC32_H_
