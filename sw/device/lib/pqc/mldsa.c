// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/mldsa.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/pqc/keys.h"
#include "sw/device/lib/pqc/signature.h"
#include "sw/device/lib/pqc/stream.h"

#ifdef PQC_COMBINED_IMAGE
#define APP combined
#define MODE_FLAGS ABI_COMBINED_MLDSA
#else
#define APP mldsa
#define MODE_FLAGS 0
#endif

OTBN_DECLARE_IMAGE(APP);
OTBN_DECLARE_ADDR(APP, mode);
OTBN_DECLARE_ADDR(APP, status);
OTBN_DECLARE_ADDR(APP, seed);
OTBN_DECLARE_ADDR(APP, rnd);
OTBN_DECLARE_ADDR(APP, pk);
OTBN_DECLARE_ADDR(APP, sk);
OTBN_DECLARE_ADDR(APP, sig);
OTBN_DECLARE_ADDR(APP, c_tilde);
OTBN_DECLARE_ADDR(APP, ctx);
OTBN_DECLARE_ADDR(APP, ctx_len);
OTBN_DECLARE_ADDR(APP, msg);
OTBN_DECLARE_ADDR(APP, msg_len);
OTBN_DECLARE_ADDR(APP, msg_next);

#define ADDR(symbol) OTBN_ADDR(APP, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(APP);
static const job_app_t kApp = {JOB_MESSAGE_APP(APP, &kImage), .mode_flags = MODE_FLAGS};

#define SET(set)                                          \
  {                                                       \
      .app = &kApp,                                       \
      .k = set,                                           \
      .seed = {ADDR(seed), PQC_MLDSA_SEED_BYTES},         \
      .public_key = {ADDR(pk), PQC_MLDSA_PK_BYTES(set)},  \
      .private_key = {ADDR(sk), PQC_MLDSA_SK_BYTES(set)}, \
  }

static const keys_set_t kSets[] = {SET(kPqcMldsa44), SET(kPqcMldsa65), SET(kPqcMldsa87)};

/** A signature begins with its commitment hash, which has lambda / 4 = 8 k bytes. */
#define C_TILDE_WORDS(set) (2u * (set))

/** The commitment hash of the signature that is being verified. */
static uint32_t claimed_c_tilde[C_TILDE_WORDS(kPqcMldsa87)];

pqc_status_t pqc_mldsa_load(void) { return pqc_job_preload(&kApp); }

static pqc_status_t check_sig(pqc_mldsa_set_t set, const uint8_t *data, size_t len) {
  return pqc_keys_find(kSets, set) == NULL ? kPqcErrArgument
                                           : pqc_job_check(data, len, PQC_MLDSA_SIG_BYTES(set));
}

// Messages.

static pqc_status_t check_message(const pqc_mldsa_message_t *message, bool more, uint32_t *mode) {
  if (message == NULL) {
    return kPqcErrArgument;
  }
  return pqc_signature_check_message(message->bytes, message->context, message->form, more, mode);
}

static pqc_status_t send_message(const pqc_mldsa_message_t *message, bool more) {
  pqc_job_write_word(ADDR(ctx_len), message->context.len);
  pqc_job_input(ADDR(ctx), message->context);
  return pqc_stream_begin(&kApp, message->bytes, more);
}

pqc_status_t pqc_mldsa_update(pqc_in_t piece) { return pqc_stream_update(&kApp, piece); }

pqc_status_t pqc_mldsa_feed(pqc_in_t *rest) { return pqc_stream_feed(&kApp, rest); }

pqc_status_t pqc_mldsa_end_message(void) {
  return pqc_job_pending(&kApp, kJobPaused) == 0 ? kPqcErrSequence : pqc_stream_end(&kApp);
}

// Key generation.

pqc_status_t pqc_mldsa_keygen(pqc_mldsa_set_t set, pqc_out_t seed, pqc_out_t pk, pqc_out_t sk) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), NULL, seed, pk, sk);
}

pqc_status_t pqc_mldsa_keygen_derand(pqc_mldsa_set_t set, pqc_in_t seed, pqc_out_t pk,
                                     pqc_out_t sk) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), &(pqc_key_t){kPqcKeySeed, seed}, PQC_NO_OUT,
                           pk, sk);
}

pqc_status_t pqc_mldsa_keygen_sideload(pqc_mldsa_set_t set, pqc_out_t pk) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), &kPqcSideloadKey, PQC_NO_OUT, pk, PQC_NO_OUT);
}

pqc_status_t pqc_mldsa_keygen_start(pqc_mldsa_set_t set) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), NULL);
}

pqc_status_t pqc_mldsa_keygen_derand_start(pqc_mldsa_set_t set, pqc_in_t seed) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), &(pqc_key_t){kPqcKeySeed, seed});
}

pqc_status_t pqc_mldsa_keygen_sideload_start(pqc_mldsa_set_t set) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), &kPqcSideloadKey);
}

pqc_status_t pqc_mldsa_keygen_finalize(pqc_out_t seed, pqc_out_t pk, pqc_out_t sk) {
  return pqc_keys_generate_finalize(kSets, seed, pk, sk);
}

pqc_status_t pqc_mldsa_public_key(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_out_t pk) {
  return pqc_keys_public(pqc_keys_find(kSets, set), key, ADDR(pk), pk);
}

// Signing.

/** `rnd` is null for randomness from RND. */
static pqc_status_t sign_begin(pqc_mldsa_set_t set, const pqc_key_t *key,
                               const pqc_mldsa_message_t *message, const pqc_in_t *rnd, bool more) {
  uint32_t mode = ABI_OP_SIGN;
  if (rnd != NULL) {
    PQC_TRY(JOB_CHECK(*rnd, PQC_MLDSA_RND_BYTES));
    mode |= ABI_RANDOM_GIVEN;
  }
  PQC_TRY(check_message(message, more, &mode));
  PQC_TRY(pqc_keys_open_private(pqc_keys_find(kSets, set), mode, key));
  if (rnd != NULL) {
    pqc_job_input(ADDR(rnd), *rnd);
  }
  return send_message(message, more);
}

static pqc_status_t sign_end(job_phase_t phase, pqc_out_t sig) {
  const keys_set_t *set = pqc_keys_pending(kSets, ABI_OP_SIGN, phase);
  if (set == NULL) {
    return kPqcErrSequence;
  }
  PQC_TRY(check_sig(set->k, sig.data, sig.len));
  if (phase == kJobPaused) {
    PQC_TRY(pqc_stream_end(&kApp));
  }
  return pqc_job_finish(&(job_output_t){ADDR(sig), sig.len, sig, false}, 1);
}

static pqc_status_t sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                         const pqc_mldsa_message_t *message, const pqc_in_t *rnd, pqc_out_t sig) {
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(sign_begin(set, key, message, rnd, false));
  return sign_end(kJobRunning, sig);
}

pqc_status_t pqc_mldsa_sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                            const pqc_mldsa_message_t *message, pqc_out_t sig) {
  return sign(set, key, message, NULL, sig);
}

pqc_status_t pqc_mldsa_sign_derand(pqc_mldsa_set_t set, const pqc_key_t *key,
                                   const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                   pqc_out_t sig) {
  return sign(set, key, message, &rnd, sig);
}

pqc_status_t pqc_mldsa_sign_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                  const pqc_mldsa_message_t *message) {
  return sign_begin(set, key, message, NULL, false);
}

pqc_status_t pqc_mldsa_sign_derand_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                         const pqc_mldsa_message_t *message, pqc_in_t rnd) {
  return sign_begin(set, key, message, &rnd, false);
}

pqc_status_t pqc_mldsa_sign_finalize(pqc_out_t sig) { return sign_end(kJobRunning, sig); }

pqc_status_t pqc_mldsa_sign_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                 const pqc_mldsa_message_t *message) {
  return sign_begin(set, key, message, NULL, true);
}

pqc_status_t pqc_mldsa_sign_derand_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                        const pqc_mldsa_message_t *message, pqc_in_t rnd) {
  return sign_begin(set, key, message, &rnd, true);
}

pqc_status_t pqc_mldsa_sign_final(pqc_out_t sig) { return sign_end(kJobPaused, sig); }

// Verification.

static pqc_status_t verify_begin(pqc_mldsa_set_t set, pqc_in_t pk,
                                 const pqc_mldsa_message_t *message, pqc_in_t sig, bool more) {
  uint32_t mode = ABI_OP_VERIFY;
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(check_message(message, more, &mode));
  PQC_TRY(pqc_keys_open_public(pqc_keys_find(kSets, set), mode, pk));
  pqc_job_input(ADDR(sig), sig);
  pqc_signature_claim(ADDR(c_tilde), claimed_c_tilde, sig.data, C_TILDE_WORDS(set));
  return send_message(message, more);
}

static pqc_status_t verify_end(job_phase_t phase, hardened_bool_t *valid) {
  PQC_TRY(pqc_signature_presume_invalid(valid));
  const keys_set_t *set = pqc_keys_pending(kSets, ABI_OP_VERIFY, phase);
  if (set == NULL) {
    return kPqcErrSequence;
  }
  if (phase == kJobPaused) {
    PQC_TRY(pqc_stream_end(&kApp));
  }
  pqc_status_t status = pqc_job_wait(kJobEnded);
  hardened_bool_t result = kHardenedBoolFalse;
  if (status == kPqcOk) {
    result = pqc_signature_verdict(&kApp, ADDR(c_tilde), claimed_c_tilde, C_TILDE_WORDS(set->k));
  }
  otbn_io_fill(claimed_c_tilde, 0, ARRAYSIZE(claimed_c_tilde));
  PQC_TRY(status);
  pqc_job_erase(ADDR(c_tilde), sizeof(claimed_c_tilde));
  PQC_TRY(pqc_job_close());
  if (launder32(result) != kHardenedBoolTrue) {
    return kPqcErrFault;
  }
  *valid = result;
  return (pqc_status_t)result;
}

pqc_status_t pqc_mldsa_verify(pqc_mldsa_set_t set, pqc_in_t pk, const pqc_mldsa_message_t *message,
                              pqc_in_t sig, hardened_bool_t *valid) {
  PQC_TRY(pqc_signature_presume_invalid(valid));
  PQC_TRY(verify_begin(set, pk, message, sig, false));
  return verify_end(kJobRunning, valid);
}

pqc_status_t pqc_mldsa_verify_start(pqc_mldsa_set_t set, pqc_in_t pk,
                                    const pqc_mldsa_message_t *message, pqc_in_t sig) {
  return verify_begin(set, pk, message, sig, false);
}

pqc_status_t pqc_mldsa_verify_finalize(hardened_bool_t *valid) {
  return verify_end(kJobRunning, valid);
}

pqc_status_t pqc_mldsa_verify_init(pqc_mldsa_set_t set, pqc_in_t pk,
                                   const pqc_mldsa_message_t *message, pqc_in_t sig) {
  return verify_begin(set, pk, message, sig, true);
}

pqc_status_t pqc_mldsa_verify_final(hardened_bool_t *valid) {
  return verify_end(kJobPaused, valid);
}

// Checks.

pqc_status_t pqc_mldsa_check_private(pqc_mldsa_set_t set, pqc_in_t sk) {
  return pqc_keys_check_private(pqc_keys_find(kSets, set), sk);
}

/** Signs and verifies. A signature that does not verify is zeroed, and gives `if_invalid`. */
static pqc_status_t sign_and_verify(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                    const pqc_mldsa_message_t *message, const pqc_in_t *rnd,
                                    pqc_out_t sig, pqc_status_t if_invalid) {
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(JOB_CHECK(pk, PQC_MLDSA_PK_BYTES(set)));
  PQC_TRY(sign(set, key, message, rnd, sig));
  hardened_bool_t valid;
  pqc_status_t status = pqc_mldsa_verify(set, pk, message, pqc_as_in(sig), &valid);
  if (status == kPqcOk && launder32(valid) == kHardenedBoolTrue) {
    return (pqc_status_t)valid;
  }
  memory_erase(sig.data, sig.len);
  // A faulty signature can give the key away, and the erasure may have been faulty too.
  return status == kPqcOk || status == kPqcErrSignature ? pqc_job_discard(if_invalid) : status;
}

pqc_status_t pqc_mldsa_sign_verified(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                     const pqc_mldsa_message_t *message, pqc_out_t sig) {
  return sign_and_verify(set, key, pk, message, NULL, sig, kPqcErrFault);
}

pqc_status_t pqc_mldsa_sign_verified_derand(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                            const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                            pqc_out_t sig) {
  return sign_and_verify(set, key, pk, message, &rnd, sig, kPqcErrFault);
}

pqc_status_t pqc_mldsa_check_pair(pqc_mldsa_set_t set, const pqc_key_t *key, pqc_in_t pk,
                                  pqc_out_t scratch) {
  // No M' of the external interfaces is empty, so this signature is of no use to anyone.
  static const pqc_mldsa_message_t kMessage = {.form = kPqcMldsaInternal};
  return sign_and_verify(set, key, pk, &kMessage, NULL, scratch, kPqcErrKey);
}
