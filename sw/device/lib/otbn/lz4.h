// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. A decoder of raw LZ4 blocks.

#ifndef SW_DEVICE_LIB_OTBN_LZ4_H_
#define SW_DEVICE_LIB_OTBN_LZ4_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Decodes a block. Returns false unless it is well formed and gives exactly `out_len` bytes. */
bool otbn_lz4_decode_block(const uint8_t *in, size_t in_len, uint8_t *out, size_t out_len);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_OTBN_LZ4_H_
