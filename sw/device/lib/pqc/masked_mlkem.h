// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Masked ML-KEM, for a core with MaskedEn. The calls are those of mlkem.h, but each seed, m, dk and
// shared secret is in shares, as shares.h lays them out. A key is kPqcKeyMaskedExpanded,
// kPqcKeyMaskedSeed or kPqcKeySideload; any other form gives kPqcErrArgument.

#ifndef SW_DEVICE_LIB_PQC_MASKED_MLKEM_H_
#define SW_DEVICE_LIB_PQC_MASKED_MLKEM_H_

#include "sw/device/lib/pqc/shares.h"

#ifdef __cplusplus
extern "C" {
#endif

PQC_RESULT pqc_masked_mlkem_load(void);

PQC_RESULT pqc_masked_mlkem_keygen(pqc_mlkem_set_t set, pqc_out_t seed, pqc_out_t ek, pqc_out_t dk);
PQC_RESULT pqc_masked_mlkem_keygen_derand(pqc_mlkem_set_t set, pqc_in_t seed, pqc_out_t ek,
                                          pqc_out_t dk);
PQC_RESULT pqc_masked_mlkem_keygen_sideload(pqc_mlkem_set_t set, pqc_out_t ek);

PQC_RESULT pqc_masked_mlkem_encaps(pqc_mlkem_set_t set, pqc_in_t ek, pqc_out_t ct, pqc_out_t ss);
PQC_RESULT pqc_masked_mlkem_encaps_derand(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m,
                                          pqc_out_t ct, pqc_out_t ss);

/**
 * Decapsulates. Unless it is PQC_NO_OUT, `refreshed` gets the same key in new shares, with the same
 * form and length, to be stored in place of the old. `ss` then does not overlap the key. A
 * `refreshed` that does gives kPqcErrArgument, as a failed transfer would zero the only copy.
 */
PQC_RESULT pqc_masked_mlkem_decaps(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct,
                                   pqc_out_t ss, pqc_out_t refreshed);

// The same operations in two halves.

PQC_RESULT pqc_masked_mlkem_keygen_start(pqc_mlkem_set_t set);
PQC_RESULT pqc_masked_mlkem_keygen_derand_start(pqc_mlkem_set_t set, pqc_in_t seed);
PQC_RESULT pqc_masked_mlkem_keygen_sideload_start(pqc_mlkem_set_t set);
PQC_RESULT pqc_masked_mlkem_keygen_finalize(pqc_out_t seed, pqc_out_t ek, pqc_out_t dk);

PQC_RESULT pqc_masked_mlkem_encaps_start(pqc_mlkem_set_t set, pqc_in_t ek);
PQC_RESULT pqc_masked_mlkem_encaps_derand_start(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m);
PQC_RESULT pqc_masked_mlkem_encaps_finalize(pqc_out_t ct, pqc_out_t ss);

/**
 * With `refresh`, the second half needs the key again, for its public part, and `refreshed`.
 * Without, it takes NULL and PQC_NO_OUT.
 */
PQC_RESULT pqc_masked_mlkem_decaps_start(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct,
                                         bool refresh);
PQC_RESULT pqc_masked_mlkem_decaps_finalize(pqc_out_t ss, const pqc_key_t *key,
                                            pqc_out_t refreshed);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_MASKED_MLKEM_H_
