// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// ML-DSA (FIPS 204) on OTBN, over the standard's byte strings. See pqc.h for the conventions.

#ifndef SW_DEVICE_LIB_PQC_MLDSA_H_
#define SW_DEVICE_LIB_PQC_MLDSA_H_

#include "sw/device/lib/pqc/pqc.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A parameter set. The value is the standard's k. */
typedef enum pqc_mldsa_set {
  kPqcMldsa44 = 4,
  kPqcMldsa65 = 6,
  kPqcMldsa87 = 8,
} pqc_mldsa_set_t;

#define PQC_MLDSA_SEED_BYTES 32u
#define PQC_MLDSA_RND_BYTES 32u
#define PQC_MLDSA_MU_BYTES 64u
#define PQC_MLDSA_MAX_CONTEXT_BYTES 255u
#define PQC_MLDSA_PK_BYTES(set) (320u * (set) + 32)
#define PQC_MLDSA_SK_BYTES(set) \
  ((set) == kPqcMldsa44 ? 2560u : (set) == kPqcMldsa65 ? 4032u : 4896u)
#define PQC_MLDSA_SIG_BYTES(set) \
  ((set) == kPqcMldsa44 ? 2420u : (set) == kPqcMldsa65 ? 3309u : 4627u)

/** What a message's bytes are. */
typedef enum pqc_mldsa_form {
  /** The message itself, of any length. */
  kPqcMldsaPure = 0,
  // HashML-DSA: the message's digest. The value is the last byte of the function's OID.
  //
  // Warning: a signature is no stronger than its digest, and the library does not refuse a short
  // one. FIPS 204, section 5.4, asks for at least 32 bytes with ML-DSA-44, 48 with ML-DSA-65 and
  // 64 with ML-DSA-87. So no set is at full strength with one of the 224-bit functions.
  kPqcMldsaSha2_256 = 1,
  kPqcMldsaSha2_384 = 2,
  kPqcMldsaSha2_512 = 3,
  kPqcMldsaSha2_224 = 4,
  kPqcMldsaSha2_512_224 = 5,
  kPqcMldsaSha2_512_256 = 6,
  kPqcMldsaSha3_224 = 7,
  kPqcMldsaSha3_256 = 8,
  kPqcMldsaSha3_384 = 9,
  kPqcMldsaSha3_512 = 10,
  kPqcMldsaShake128 = 11,  // 32 bytes
  kPqcMldsaShake256 = 12,  // 64 bytes
  /** The 64 bytes of mu. It takes no context. */
  kPqcMldsaMu = 0x100,
  /** For tests: the standard's M', of any length. It takes no context. */
  kPqcMldsaInternal = 0x101,
} pqc_mldsa_form_t;

/** A message. With only `bytes` set, it is plain ML-DSA with an empty context. */
typedef struct pqc_mldsa_message {
  pqc_in_t bytes;
  pqc_in_t context;
  pqc_mldsa_form_t form;
} pqc_mldsa_message_t;

/** Loads the application now, so that the next operation need not. */
PQC_RESULT pqc_mldsa_load(void);

/** Makes a key pair from RND. Either `seed` or `sk` may be PQC_NO_OUT. */
PQC_RESULT pqc_mldsa_keygen(pqc_mldsa_set_t set, pqc_out_t seed, pqc_out_t pk, pqc_out_t sk);

/** Derives the key pair of a seed. `sk` may be PQC_NO_OUT. */
PQC_RESULT pqc_mldsa_keygen_derand(pqc_mldsa_set_t set, pqc_in_t seed, pqc_out_t pk, pqc_out_t sk);

/** Derives the public key that belongs to the key manager's key. */
PQC_RESULT pqc_mldsa_keygen_sideload(pqc_mldsa_set_t set, pqc_out_t pk);

/** The public key of a private key in any form. An expanded one that is damaged: kPqcErrKey. */
PQC_RESULT pqc_mldsa_public_key(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_out_t pk);

/** Signs, hedged with randomness from RND. It does not check an expanded key. */
PQC_RESULT pqc_mldsa_sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                          const pqc_mldsa_message_t *message, pqc_out_t sig);

/** Signs with the given randomness. Zeros give the standard's deterministic variant. */
PQC_RESULT pqc_mldsa_sign_derand(pqc_mldsa_set_t set, const pqc_key_t *key,
                                 const pqc_mldsa_message_t *message, pqc_in_t rnd, pqc_out_t sig);

/**
 * Sign, then verify with `pk`, as a guard against faults. If that fails they zero `sig`, wipe DMEM
 * and return kPqcErrFault. `sig` overlaps no input, and is to be kept secret until the call
 * returns.
 */
PQC_RESULT pqc_mldsa_sign_verified(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                   const pqc_mldsa_message_t *message, pqc_out_t sig);
PQC_RESULT pqc_mldsa_sign_verified_derand(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                          const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                          pqc_out_t sig);

/**
 * Verifies. A valid signature gives both kPqcOk and kHardenedBoolTrue in `*valid`; test both
 * where faults matter. An invalid one gives kPqcErrSignature.
 */
PQC_RESULT pqc_mldsa_verify(pqc_mldsa_set_t set, pqc_in_t pk, const pqc_mldsa_message_t *message,
                            pqc_in_t sig, hardened_bool_t *valid);

/** Checks an expanded key's ranges, and its consistency with tr and t0. A bad one: kPqcErrKey. */
PQC_RESULT pqc_mldsa_check_private(pqc_mldsa_set_t set, pqc_in_t sk);

/**
 * The pairwise consistency test: kPqcErrKey unless `pk` verifies a signature that `key` makes.
 * `scratch` has the length of a signature, and overlaps neither key.
 */
PQC_RESULT pqc_mldsa_check_pair(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                pqc_out_t scratch);

// The same operations in two halves. A `_start` passes all its inputs and returns while OTBN works.
// pqc_mldsa_keygen_finalize() takes PQC_NO_OUT for what the blocking call does not give.

PQC_RESULT pqc_mldsa_keygen_start(pqc_mldsa_set_t set);
PQC_RESULT pqc_mldsa_keygen_derand_start(pqc_mldsa_set_t set, pqc_in_t seed);
PQC_RESULT pqc_mldsa_keygen_sideload_start(pqc_mldsa_set_t set);
PQC_RESULT pqc_mldsa_keygen_finalize(pqc_out_t seed, pqc_out_t pk, pqc_out_t sk);

PQC_RESULT pqc_mldsa_sign_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                const pqc_mldsa_message_t *message);
PQC_RESULT pqc_mldsa_sign_derand_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                       const pqc_mldsa_message_t *message, pqc_in_t rnd);
PQC_RESULT pqc_mldsa_sign_finalize(pqc_out_t sig);

PQC_RESULT pqc_mldsa_verify_start(pqc_mldsa_set_t set, pqc_in_t pk,
                                  const pqc_mldsa_message_t *message, pqc_in_t sig);
PQC_RESULT pqc_mldsa_verify_finalize(hardened_bool_t *valid);

// Messages that arrive in pieces, in the pure or the internal form: an `_init`, whose message
// holds the first piece or none, any number of updates, then a `_final` or pqc_abort().

PQC_RESULT pqc_mldsa_sign_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                               const pqc_mldsa_message_t *message);
PQC_RESULT pqc_mldsa_sign_derand_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                      const pqc_mldsa_message_t *message, pqc_in_t rnd);
PQC_RESULT pqc_mldsa_verify_init(pqc_mldsa_set_t set, pqc_in_t pk,
                                 const pqc_mldsa_message_t *message, pqc_in_t sig);
PQC_RESULT pqc_mldsa_update(pqc_in_t piece);
PQC_RESULT pqc_mldsa_sign_final(pqc_out_t sig);
PQC_RESULT pqc_mldsa_verify_final(hardened_bool_t *valid);

/**
 * An update that does not wait for OTBN. It takes what there is room for now, which is at most
 * 1 KiB and nothing until pqc_is_done(), and moves `rest` past that. Call it until `rest` is empty.
 */
PQC_RESULT pqc_mldsa_feed(pqc_in_t *rest);

/** In place of a `_final`: returns while OTBN works, as a `_start` does. A `_finalize` follows. */
PQC_RESULT pqc_mldsa_end_message(void);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_MLDSA_H_
