// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// SHA-3 and SHAKE (FIPS 202) on OTBN. See pqc.h for the conventions.
//
// There is no `_start`: it would return with only the message's last KiB left to hash.

#ifndef SW_DEVICE_LIB_PQC_SHA3_H_
#define SW_DEVICE_LIB_PQC_SHA3_H_

#include "sw/device/lib/pqc/pqc.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pqc_sha3_function {
  kPqcSha3_256 = 1,  // a digest of 32 bytes
  kPqcSha3_512 = 2,  // of 64 bytes
  kPqcShake128 = 3,  // of any length
  kPqcShake256 = 4,  // of any length
  kPqcSha3_224 = 5,  // of 28 bytes
  kPqcSha3_384 = 6,  // of 48 bytes
} pqc_sha3_function_t;

/** Loads the application now, so that the next operation need not. */
PQC_RESULT pqc_sha3_load(void);

/** Hashes a message of any length. */
PQC_RESULT pqc_sha3(pqc_sha3_function_t function, pqc_in_t message, pqc_out_t digest);

/** Begins a message that arrives in pieces, with the first of them or with PQC_NO_IN. */
PQC_RESULT pqc_sha3_init(pqc_sha3_function_t function, size_t digest_len, pqc_in_t piece);
PQC_RESULT pqc_sha3_update(pqc_in_t piece);
PQC_RESULT pqc_sha3_final(pqc_out_t digest);

/** An update that does not wait for OTBN, as pqc_mldsa_feed() describes. */
PQC_RESULT pqc_sha3_feed(pqc_in_t *rest);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_SHA3_H_
