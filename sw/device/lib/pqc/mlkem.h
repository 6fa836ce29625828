// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// ML-KEM (FIPS 203) on OTBN, over the standard's byte strings. See pqc.h for the conventions.

#ifndef SW_DEVICE_LIB_PQC_MLKEM_H_
#define SW_DEVICE_LIB_PQC_MLKEM_H_

#include "sw/device/lib/pqc/pqc.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A parameter set. The value is the standard's k. */
typedef enum pqc_mlkem_set {
  kPqcMlkem512 = 2,
  kPqcMlkem768 = 3,
  kPqcMlkem1024 = 4,
} pqc_mlkem_set_t;

#define PQC_MLKEM_SEED_BYTES 64u  // d, then z
#define PQC_MLKEM_M_BYTES 32u
#define PQC_MLKEM_SS_BYTES 32u
#define PQC_MLKEM_EK_BYTES(set) (384u * (set) + 32)
#define PQC_MLKEM_DK_BYTES(set) (768u * (set) + 96)
#define PQC_MLKEM_CT_BYTES(set) ((set) == kPqcMlkem1024 ? 1568u : 320u * (set) + 128)

/** Loads the application now, so that the next operation need not. */
PQC_RESULT pqc_mlkem_load(void);

/** Makes a key pair from RND. Either `seed` or `dk` may be PQC_NO_OUT. */
PQC_RESULT pqc_mlkem_keygen(pqc_mlkem_set_t set, pqc_out_t seed, pqc_out_t ek, pqc_out_t dk);

/** Derives the key pair of a seed. `dk` may be PQC_NO_OUT. */
PQC_RESULT pqc_mlkem_keygen_derand(pqc_mlkem_set_t set, pqc_in_t seed, pqc_out_t ek, pqc_out_t dk);

/** Derives the encapsulation key that belongs to the key manager's key. */
PQC_RESULT pqc_mlkem_keygen_sideload(pqc_mlkem_set_t set, pqc_out_t ek);

/** The encapsulation key of a private key in any form. An expanded one gets the hash check. */
PQC_RESULT pqc_mlkem_public_key(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_out_t ek);

/** Encapsulates a secret from RND. An `ek` that fails the modulus check gives kPqcErrKey. */
PQC_RESULT pqc_mlkem_encaps(pqc_mlkem_set_t set, pqc_in_t ek, pqc_out_t ct, pqc_out_t ss);

/** For tests: encapsulates with the given randomness. */
PQC_RESULT pqc_mlkem_encaps_derand(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m, pqc_out_t ct,
                                   pqc_out_t ss);

/**
 * Decapsulates. An expanded key that fails the hash check gives kPqcErrKey. An invalid ciphertext
 * gives kPqcOk and an unrelated secret, as the standard demands.
 */
PQC_RESULT pqc_mlkem_decaps(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct, pqc_out_t ss);

/** The standard's two key checks on their own. A bad key gives kPqcErrKey. */
PQC_RESULT pqc_mlkem_check_public(pqc_mlkem_set_t set, pqc_in_t ek);
PQC_RESULT pqc_mlkem_check_private(pqc_mlkem_set_t set, pqc_in_t dk);

/**
 * The pairwise consistency test: kPqcErrKey unless `key` recovers a secret encapsulated to `ek`.
 * `scratch` has the length of a ciphertext, and overlaps neither key.
 */
PQC_RESULT pqc_mlkem_check_pair(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ek,
                                pqc_out_t scratch);

// The same operations in two halves. A `_start` copies its inputs and returns while OTBN works.
// pqc_mlkem_keygen_finalize() takes PQC_NO_OUT for what the blocking call does not give.

PQC_RESULT pqc_mlkem_keygen_start(pqc_mlkem_set_t set);
PQC_RESULT pqc_mlkem_keygen_derand_start(pqc_mlkem_set_t set, pqc_in_t seed);
PQC_RESULT pqc_mlkem_keygen_sideload_start(pqc_mlkem_set_t set);
PQC_RESULT pqc_mlkem_keygen_finalize(pqc_out_t seed, pqc_out_t ek, pqc_out_t dk);

PQC_RESULT pqc_mlkem_encaps_start(pqc_mlkem_set_t set, pqc_in_t ek);
PQC_RESULT pqc_mlkem_encaps_derand_start(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m);
PQC_RESULT pqc_mlkem_encaps_finalize(pqc_out_t ct, pqc_out_t ss);

PQC_RESULT pqc_mlkem_decaps_start(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct);
PQC_RESULT pqc_mlkem_decaps_finalize(pqc_out_t ss);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_MLKEM_H_
