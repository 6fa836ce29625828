// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Masked ML-DSA, for a core with MaskedEn. The calls are those of mldsa.h, but each seed, rnd and
// sk is in shares, as shares.h lays them out. A key is kPqcKeyMaskedExpanded, kPqcKeyMaskedSeed or
// kPqcKeySideload; any other form gives kPqcErrArgument. Verification has no secrets, so
// pqc_mldsa_verify() serves for these signatures too.

#ifndef SW_DEVICE_LIB_PQC_MASKED_MLDSA_H_
#define SW_DEVICE_LIB_PQC_MASKED_MLDSA_H_

#include "sw/device/lib/pqc/shares.h"

#ifdef __cplusplus
extern "C" {
#endif

PQC_RESULT pqc_masked_mldsa_load(void);

PQC_RESULT pqc_masked_mldsa_keygen(pqc_mldsa_set_t set, pqc_out_t seed, pqc_out_t pk, pqc_out_t sk);
PQC_RESULT pqc_masked_mldsa_keygen_derand(pqc_mldsa_set_t set, pqc_in_t seed, pqc_out_t pk,
                                          pqc_out_t sk);
PQC_RESULT pqc_masked_mldsa_keygen_sideload(pqc_mldsa_set_t set, pqc_out_t pk);

/**
 * Signs. Unless it is PQC_NO_OUT, `refreshed` gets the same key in new shares, with the same form
 * and length, to be stored in place of the old. `sig` then does not overlap the key. A
 * `refreshed` that does gives kPqcErrArgument, as a failed transfer would zero the only copy.
 */
PQC_RESULT pqc_masked_mldsa_sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                                 const pqc_mldsa_message_t *message, pqc_out_t sig,
                                 pqc_out_t refreshed);

/** Two equal shares of `rnd`, such as 64 zeros, give the standard's deterministic variant. */
PQC_RESULT pqc_masked_mldsa_sign_derand(pqc_mldsa_set_t set, const pqc_key_t *key,
                                        const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                        pqc_out_t sig, pqc_out_t refreshed);

// The same operations in two halves. After `refresh`, the last call needs the key again, for its
// public part, and `refreshed`. Otherwise it takes NULL and PQC_NO_OUT.

PQC_RESULT pqc_masked_mldsa_keygen_start(pqc_mldsa_set_t set);
PQC_RESULT pqc_masked_mldsa_keygen_derand_start(pqc_mldsa_set_t set, pqc_in_t seed);
PQC_RESULT pqc_masked_mldsa_keygen_sideload_start(pqc_mldsa_set_t set);
PQC_RESULT pqc_masked_mldsa_keygen_finalize(pqc_out_t seed, pqc_out_t pk, pqc_out_t sk);

PQC_RESULT pqc_masked_mldsa_sign_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                       const pqc_mldsa_message_t *message, bool refresh);
PQC_RESULT pqc_masked_mldsa_sign_derand_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                              const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                              bool refresh);
PQC_RESULT pqc_masked_mldsa_sign_finalize(pqc_out_t sig, const pqc_key_t *key, pqc_out_t refreshed);

// Messages that arrive in pieces.

PQC_RESULT pqc_masked_mldsa_sign_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                      const pqc_mldsa_message_t *message, bool refresh);
PQC_RESULT pqc_masked_mldsa_sign_derand_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                             const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                             bool refresh);
PQC_RESULT pqc_masked_mldsa_update(pqc_in_t piece);
PQC_RESULT pqc_masked_mldsa_feed(pqc_in_t *rest);
PQC_RESULT pqc_masked_mldsa_end_message(void);
PQC_RESULT pqc_masked_mldsa_sign_final(pqc_out_t sig, const pqc_key_t *key, pqc_out_t refreshed);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_MASKED_MLDSA_H_
