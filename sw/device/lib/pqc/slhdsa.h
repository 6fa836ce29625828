// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// SLH-DSA (FIPS 205) on OTBN, over the standard's byte strings. See pqc.h for the conventions.
// It is not masked.

#ifndef SW_DEVICE_LIB_PQC_SLHDSA_H_
#define SW_DEVICE_LIB_PQC_SLHDSA_H_

#include "sw/device/lib/pqc/pqc.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A parameter set. The value is the last number of its OID. The six SHA2 sets are not supported,
 * because OTBN has no SHA-2 unit, and give kPqcErrArgument.
 */
typedef enum pqc_slhdsa_set {
  kPqcSlhdsaShake128s = 26,
  kPqcSlhdsaShake128f = 27,
  kPqcSlhdsaShake192s = 28,
  kPqcSlhdsaShake192f = 29,
  kPqcSlhdsaShake256s = 30,
  kPqcSlhdsaShake256f = 31,
} pqc_slhdsa_set_t;

/** The standard's n: the size of a hash value, of `rnd`, and of R, a signature's first part. */
#define PQC_SLHDSA_N(set) \
  ((set) <= kPqcSlhdsaShake128f ? 16u : (set) <= kPqcSlhdsaShake192f ? 24u : 32u)
#define PQC_SLHDSA_PK_BYTES(set) (2 * PQC_SLHDSA_N(set))
/** A seed is SK.seed, SK.prf and PK.seed: the private key without its last n bytes. */
#define PQC_SLHDSA_SEED_BYTES(set) (3 * PQC_SLHDSA_N(set))
#define PQC_SLHDSA_SK_BYTES(set) (4 * PQC_SLHDSA_N(set))
#define PQC_SLHDSA_SIG_BYTES(set)          \
  ((set) == kPqcSlhdsaShake128s   ? 7856u  \
   : (set) == kPqcSlhdsaShake128f ? 17088u \
   : (set) == kPqcSlhdsaShake192s ? 16224u \
   : (set) == kPqcSlhdsaShake192f ? 35664u \
   : (set) == kPqcSlhdsaShake256s ? 29792u \
                                  : 49856u)
#define PQC_SLHDSA_MAX_CONTEXT_BYTES 255u

/** What a message's bytes are. */
typedef enum pqc_slhdsa_form {
  /** The message itself, of any length. */
  kPqcSlhdsaPure = 0,
  // HashSLH-DSA: the message's digest. The value is the last byte of the function's OID.
  // A signature is no stronger than its digest, and the library does not refuse one of less than
  // 2 n bytes.
  kPqcSlhdsaSha2_256 = 1,
  kPqcSlhdsaSha2_384 = 2,
  kPqcSlhdsaSha2_512 = 3,
  kPqcSlhdsaSha2_224 = 4,
  kPqcSlhdsaSha2_512_224 = 5,
  kPqcSlhdsaSha2_512_256 = 6,
  kPqcSlhdsaSha3_224 = 7,
  kPqcSlhdsaSha3_256 = 8,
  kPqcSlhdsaSha3_384 = 9,
  kPqcSlhdsaSha3_512 = 10,
  kPqcSlhdsaShake128 = 11,  // 32 bytes
  kPqcSlhdsaShake256 = 12,  // 64 bytes
  /** For tests: the standard's M', of any length. It takes no context. */
  kPqcSlhdsaInternal = 0x101,
} pqc_slhdsa_form_t;

/** A message. With only `bytes` set, it is plain SLH-DSA with an empty context. */
typedef struct pqc_slhdsa_message {
  pqc_in_t bytes;
  pqc_in_t context;
  pqc_slhdsa_form_t form;
} pqc_slhdsa_message_t;

/**
 * How signing guards against faults. One faulty signature can let an attacker forge others, and it
 * usually verifies. Both choices give the same signature.
 */
typedef enum pqc_slhdsa_guard {
  /** No guard. Only for a chip that no attacker can reach. */
  kPqcSlhdsaOnce = 0x35c,
  /** OTBN computes each part in two ways before it gives it out, in about twice the time. */
  kPqcSlhdsaTwice = 0x6a3,
} pqc_slhdsa_guard_t;

/** Loads the application now, so that the next operation need not. */
PQC_RESULT pqc_slhdsa_load(void);

/** Makes a key pair from RND. */
PQC_RESULT pqc_slhdsa_keygen(pqc_slhdsa_set_t set, pqc_out_t pk, pqc_out_t sk);

/** Derives the key pair of a seed. `sk` may be PQC_NO_OUT. */
PQC_RESULT pqc_slhdsa_keygen_derand(pqc_slhdsa_set_t set, pqc_in_t seed, pqc_out_t pk,
                                    pqc_out_t sk);

/** Derives the public key that belongs to the key manager's key. */
PQC_RESULT pqc_slhdsa_keygen_sideload(pqc_slhdsa_set_t set, pqc_out_t pk);

/** Computes the public key of a private key in any form. An inconsistent one gives kPqcErrKey. */
PQC_RESULT pqc_slhdsa_public_key(pqc_slhdsa_set_t set, const pqc_key_t *key, pqc_out_t pk);

/**
 * Signs, hedged with randomness from RND. The message is read twice, and kPqcErrMessageChanged
 * says that it changed in between. A key whose PK.root is wrong gives kPqcErrKey.
 */
PQC_RESULT pqc_slhdsa_sign(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard, const pqc_key_t *key,
                           const pqc_slhdsa_message_t *message, pqc_out_t sig);

/** Signs with the given randomness. PQC_NO_IN gives the standard's deterministic variant. */
PQC_RESULT pqc_slhdsa_sign_derand(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                  const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                  pqc_in_t rnd, pqc_out_t sig);

/**
 * Verifies. A valid signature gives both kPqcOk and kHardenedBoolTrue in `*valid`; test both
 * where faults matter. An invalid one gives kPqcErrSignature.
 */
PQC_RESULT pqc_slhdsa_verify(pqc_slhdsa_set_t set, pqc_in_t pk, const pqc_slhdsa_message_t *message,
                             pqc_in_t sig, hardened_bool_t *valid);

/** Computes PK.root again from a private key's seeds. If the key holds another: kPqcErrKey. */
PQC_RESULT pqc_slhdsa_check_private(pqc_slhdsa_set_t set, pqc_in_t sk);

/** The pairwise consistency test: kPqcErrKey unless `pk` is the public key of `key`. */
PQC_RESULT pqc_slhdsa_check_pair(pqc_slhdsa_set_t set, const pqc_key_t *key, pqc_in_t pk);

// The same operations in two halves. pqc_slhdsa_keygen_finalize() takes PQC_NO_OUT for what the
// blocking call does not give.

PQC_RESULT pqc_slhdsa_keygen_start(pqc_slhdsa_set_t set);
PQC_RESULT pqc_slhdsa_keygen_derand_start(pqc_slhdsa_set_t set, pqc_in_t seed);
PQC_RESULT pqc_slhdsa_keygen_sideload_start(pqc_slhdsa_set_t set);
PQC_RESULT pqc_slhdsa_keygen_finalize(pqc_out_t pk, pqc_out_t sk);

PQC_RESULT pqc_slhdsa_sign_start(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                 const pqc_key_t *key, const pqc_slhdsa_message_t *message);
PQC_RESULT pqc_slhdsa_sign_derand_start(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                        const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                        pqc_in_t rnd);

/**
 * Takes the signature's next bytes, as many as OTBN has ready and `room` holds, and sets `*len` to
 * their number. Given room, that is 0 only once all have been taken.
 *
 * OTBN makes a signature part by part, and stands still until each is taken. So this is the way
 * both to sign without a buffer for the whole, and to do other work meanwhile: once the message has
 * ended, it does not wait if pqc_is_done(). The bytes are a signature only if the `_finalize` or
 * `_final` succeeds.
 */
PQC_RESULT pqc_slhdsa_sign_read(pqc_out_t room, size_t *len);

/** Takes all that pqc_slhdsa_sign_read() has not. `rest` has exactly that length, even if 0. */
PQC_RESULT pqc_slhdsa_sign_finalize(pqc_out_t rest);

/** OTBN takes a signature part by part, so this returns only when it has the last. */
PQC_RESULT pqc_slhdsa_verify_start(pqc_slhdsa_set_t set, pqc_in_t pk,
                                   const pqc_slhdsa_message_t *message, pqc_in_t sig);
PQC_RESULT pqc_slhdsa_verify_finalize(hardened_bool_t *valid);

// Messages and signatures in pieces of any length. The message of an `_init` holds the first piece
// or none. A digest is given there whole, and takes no update or rewind. pqc_abort() gives up at
// any point.
//
//   sign_init, update..., sign_rewind, update..., sign_read..., sign_final
//   verify_init, update..., verify_write..., verify_final

PQC_RESULT pqc_slhdsa_sign_init(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                const pqc_key_t *key, const pqc_slhdsa_message_t *message);
PQC_RESULT pqc_slhdsa_sign_derand_init(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                       const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                       pqc_in_t rnd);
PQC_RESULT pqc_slhdsa_update(pqc_in_t piece);

/** Ends the first pass. The updates that follow give the message again, from its first byte. */
PQC_RESULT pqc_slhdsa_sign_rewind(void);

/** As pqc_slhdsa_sign_finalize(), after the second pass. */
PQC_RESULT pqc_slhdsa_sign_final(pqc_out_t rest);

/** The hash of the message depends on `r`, the signature's first PQC_SLHDSA_N(set) bytes. */
PQC_RESULT pqc_slhdsa_verify_init(pqc_slhdsa_set_t set, pqc_in_t pk,
                                  const pqc_slhdsa_message_t *message, pqc_in_t r);

/** Ends the message, and gives the signature's next bytes after `r`. Too many: kPqcErrLength. */
PQC_RESULT pqc_slhdsa_verify_write(pqc_in_t piece);

/** While bytes of the signature are missing, this gives kPqcErrLength and the operation goes on. */
PQC_RESULT pqc_slhdsa_verify_final(hardened_bool_t *valid);

/**
 * pqc_slhdsa_update() and pqc_slhdsa_verify_write() without waiting for OTBN. They take what there
 * is room for now, which is nothing until pqc_is_done(), and move `rest` past that.
 */
PQC_RESULT pqc_slhdsa_feed(pqc_in_t *rest);
PQC_RESULT pqc_slhdsa_verify_feed(pqc_in_t *rest);

// Power-on self-tests. A wrong answer gives kPqcErrFault. Signing takes millions of cycles, so
// pqc_self_test() runs neither.

/** For firmware that only verifies: a valid and an invalid signature of SLH-DSA-SHAKE-128s. */
PQC_RESULT pqc_slhdsa_verify_self_test(void);

/** That, and key generation and signing with SLH-DSA-SHAKE-128f. */
PQC_RESULT pqc_slhdsa_self_test(void);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_SLHDSA_H_
