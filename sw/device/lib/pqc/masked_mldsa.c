// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_mldsa.h"

#include "sw/device/lib/pqc/masked_job.h"
#include "sw/device/lib/pqc/signature.h"
#include "sw/device/lib/pqc/stream.h"

#define APP mldsa_masked

OTBN_DECLARE_IMAGE(APP);
OTBN_DECLARE_ADDR(APP, mode);
OTBN_DECLARE_ADDR(APP, status);
OTBN_DECLARE_ADDR(APP, pk);
OTBN_DECLARE_ADDR(APP, sk_public);
OTBN_DECLARE_ADDR(APP, sig);
MASKED_DECLARE_SHARES(APP, seed);
MASKED_DECLARE_SHARES(APP, rnd);
MASKED_DECLARE_SHARES(APP, sk);
OTBN_DECLARE_ADDR(APP, ctx);
OTBN_DECLARE_ADDR(APP, ctx_len);
OTBN_DECLARE_ADDR(APP, msg);
OTBN_DECLARE_ADDR(APP, msg_len);
OTBN_DECLARE_ADDR(APP, msg_next);

#define ADDR(symbol) OTBN_ADDR(APP, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(APP);
static const job_app_t kApp = {JOB_MESSAGE_APP(APP, &kImage)};

static const masked_part_t *const kRnd =
    MASKED_LAYOUT(MASKED_SHARES(APP, rnd, 0, PQC_MLDSA_RND_BYTES));

#define PRIVATE_KEY(k)                                                                       \
  MASKED_LAYOUT({ADDR(sk_public), kSkRhoBytes, false}, MASKED_SHARES(APP, sk, 0, kSkKBytes), \
                {ADDR(sk_public) + kSkRhoBytes, kSkTrBytes, false},                          \
                MASKED_SHARES(APP, sk, kSkKBytes, SK_S1_BYTES(k)),                           \
                MASKED_SHARES(APP, sk, kSkKBytes + SK_S1_BYTES(k), SK_S2_BYTES(k)),          \
                {ADDR(sk_public) + kSkRhoBytes + kSkTrBytes, SK_T0_BYTES(k), false})
#define SET(set)                                                                \
  {                                                                             \
      .app = &kApp,                                                             \
      .k = set,                                                                 \
      .public_key = {ADDR(pk), PQC_MLDSA_PK_BYTES(set)},                        \
      .seed = MASKED_LAYOUT(MASKED_SHARES(APP, seed, 0, PQC_MLDSA_SEED_BYTES)), \
      .private_key = PRIVATE_KEY(set),                                          \
  }

const masked_set_t pqc_masked_mldsa_sets[] = {SET(kPqcMldsa44), SET(kPqcMldsa65), SET(kPqcMldsa87)};
static const masked_set_t *const kSets = pqc_masked_mldsa_sets;

pqc_status_t pqc_masked_mldsa_load(void) { return pqc_job_preload(&kApp); }

// Key generation.

pqc_status_t pqc_masked_mldsa_keygen(pqc_mldsa_set_t set, pqc_out_t seed, pqc_out_t pk,
                                     pqc_out_t sk) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), NULL, seed, pk, sk);
}

pqc_status_t pqc_masked_mldsa_keygen_derand(pqc_mldsa_set_t set, pqc_in_t seed, pqc_out_t pk,
                                            pqc_out_t sk) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), &(pqc_key_t){kPqcKeyMaskedSeed, seed},
                             PQC_NO_OUT, pk, sk);
}

pqc_status_t pqc_masked_mldsa_keygen_sideload(pqc_mldsa_set_t set, pqc_out_t pk) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), &kPqcSideloadKey, PQC_NO_OUT, pk,
                             PQC_NO_OUT);
}

pqc_status_t pqc_masked_mldsa_keygen_start(pqc_mldsa_set_t set) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set), NULL);
}

pqc_status_t pqc_masked_mldsa_keygen_derand_start(pqc_mldsa_set_t set, pqc_in_t seed) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set),
                                   &(pqc_key_t){kPqcKeyMaskedSeed, seed});
}

pqc_status_t pqc_masked_mldsa_keygen_sideload_start(pqc_mldsa_set_t set) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set), &kPqcSideloadKey);
}

pqc_status_t pqc_masked_mldsa_keygen_finalize(pqc_out_t seed, pqc_out_t pk, pqc_out_t sk) {
  return pqc_masked_generate_finalize(kSets, seed, pk, sk);
}

// Signing.

/** `rnd` is null for randomness from RND. */
static pqc_status_t begin(const masked_set_t *set, const pqc_key_t *key,
                          const pqc_mldsa_message_t *message, const pqc_in_t *rnd, bool refresh,
                          bool more) {
  if (key == NULL || message == NULL) {
    return kPqcErrArgument;
  }
  uint32_t mode = refresh ? ABI_OP_SIGN | ABI_KEY_REFRESH : ABI_OP_SIGN;
  if (rnd != NULL) {
    PQC_TRY(JOB_CHECK(*rnd, PQC_SHARED_BYTES(PQC_MLDSA_RND_BYTES)));
    mode |= ABI_RANDOM_GIVEN;
  }
  PQC_TRY(
      pqc_signature_check_message(message->bytes, message->context, message->form, more, &mode));
  PQC_TRY(pqc_masked_open(set, mode, key));
  if (rnd != NULL) {
    pqc_masked_write(set->app, kRnd, rnd->data);
  }
  pqc_job_write_word(ADDR(ctx_len), message->context.len);
  pqc_job_input(ADDR(ctx), message->context);
  return pqc_stream_begin(set->app, message->bytes, more);
}

static pqc_status_t sign_end(job_phase_t phase, pqc_out_t sig, const pqc_key_t *key,
                             pqc_out_t refreshed) {
  const masked_set_t *set = pqc_masked_pending(kSets, ABI_OP_SIGN, phase);
  PQC_TRY(set == NULL ? kPqcErrSequence : JOB_CHECK(sig, PQC_MLDSA_SIG_BYTES(set->k)));
  masked_output_t output;
  PQC_TRY(
      pqc_masked_refresh_output(set, pqc_job_pending(set->app, phase), key, refreshed, &output));
  if (phase == kJobPaused) {
    PQC_TRY(pqc_stream_end(set->app));
  }
  return pqc_masked_finish(set->app, ADDR(sig), sig, &output, 1);
}

static pqc_status_t sign(pqc_mldsa_set_t k, const pqc_key_t *key,
                         const pqc_mldsa_message_t *message, const pqc_in_t *rnd, pqc_out_t sig,
                         pqc_out_t refreshed) {
  const masked_set_t *set = pqc_masked_find(kSets, k);
  PQC_TRY(set == NULL ? kPqcErrArgument : JOB_CHECK(sig, PQC_MLDSA_SIG_BYTES(k)));
  PQC_TRY(pqc_masked_check_refresh(key, refreshed));
  PQC_TRY(begin(set, key, message, rnd, !JOB_LEFT_OUT(refreshed), false));
  return sign_end(kJobRunning, sig, key, refreshed);
}

pqc_status_t pqc_masked_mldsa_sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                                   const pqc_mldsa_message_t *message, pqc_out_t sig,
                                   pqc_out_t refreshed) {
  return sign(set, key, message, NULL, sig, refreshed);
}

pqc_status_t pqc_masked_mldsa_sign_derand(pqc_mldsa_set_t set, const pqc_key_t *key,
                                          const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                          pqc_out_t sig, pqc_out_t refreshed) {
  return sign(set, key, message, &rnd, sig, refreshed);
}

pqc_status_t pqc_masked_mldsa_sign_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                         const pqc_mldsa_message_t *message, bool refresh) {
  return begin(pqc_masked_find(kSets, set), key, message, NULL, refresh, false);
}

pqc_status_t pqc_masked_mldsa_sign_derand_start(pqc_mldsa_set_t set, const pqc_key_t *key,
                                                const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                                bool refresh) {
  return begin(pqc_masked_find(kSets, set), key, message, &rnd, refresh, false);
}

pqc_status_t pqc_masked_mldsa_sign_finalize(pqc_out_t sig, const pqc_key_t *key,
                                            pqc_out_t refreshed) {
  return sign_end(kJobRunning, sig, key, refreshed);
}

// Messages in pieces.

pqc_status_t pqc_masked_mldsa_sign_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                        const pqc_mldsa_message_t *message, bool refresh) {
  return begin(pqc_masked_find(kSets, set), key, message, NULL, refresh, true);
}

pqc_status_t pqc_masked_mldsa_sign_derand_init(pqc_mldsa_set_t set, const pqc_key_t *key,
                                               const pqc_mldsa_message_t *message, pqc_in_t rnd,
                                               bool refresh) {
  return begin(pqc_masked_find(kSets, set), key, message, &rnd, refresh, true);
}

pqc_status_t pqc_masked_mldsa_update(pqc_in_t piece) { return pqc_stream_update(&kApp, piece); }

pqc_status_t pqc_masked_mldsa_feed(pqc_in_t *rest) { return pqc_stream_feed(&kApp, rest); }

pqc_status_t pqc_masked_mldsa_end_message(void) {
  const job_app_t *app = &kApp;
  return pqc_job_pending(app, kJobPaused) == 0 ? kPqcErrSequence : pqc_stream_end(app);
}

pqc_status_t pqc_masked_mldsa_sign_final(pqc_out_t sig, const pqc_key_t *key, pqc_out_t refreshed) {
  return sign_end(kJobPaused, sig, key, refreshed);
}
