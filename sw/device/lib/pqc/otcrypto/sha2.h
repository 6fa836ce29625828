// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the pre-hash modes of otcrypto_mldsa87_* need from the chip, since OTBN has no SHA-2 unit.

#ifndef SW_DEVICE_LIB_PQC_OTCRYPTO_SHA2_H_
#define SW_DEVICE_LIB_PQC_OTCRYPTO_SHA2_H_

#include <stddef.h>
#include <stdint.h>

#include "sw/device/lib/base/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Hashes a message with SHA-256, SHA-384 or SHA-512, as `digest_len` is 32, 48 or 64. `digest` lies
 * on a word boundary. Unless firmware defines this, those three modes are "not implemented".
 *
 * @return OTCRYPTO_OK, or the error that the signing or verification is to give.
 */
status_t otbn_platform_sha2(const uint8_t *message, size_t len, uint8_t *digest, size_t digest_len);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_OTCRYPTO_SHA2_H_
