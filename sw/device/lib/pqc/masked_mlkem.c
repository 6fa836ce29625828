// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_mlkem.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/masked_job.h"

#define APP mlkem_masked

OTBN_DECLARE_IMAGE(APP);
OTBN_DECLARE_ADDR(APP, mode);
OTBN_DECLARE_ADDR(APP, status);
OTBN_DECLARE_ADDR(APP, ek);
OTBN_DECLARE_ADDR(APP, ek_hash);
OTBN_DECLARE_ADDR(APP, ct);
MASKED_DECLARE_SHARES(APP, seed);
MASKED_DECLARE_SHARES(APP, m);
MASKED_DECLARE_SHARES(APP, dk);
MASKED_DECLARE_SHARES(APP, z);
MASKED_DECLARE_SHARES(APP, ss);

#define ADDR(symbol) OTBN_ADDR(APP, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(APP);
static const job_app_t kApp = {JOB_APP(APP, &kImage)};

static const masked_part_t *const kM = MASKED_LAYOUT(MASKED_SHARES(APP, m, 0, PQC_MLKEM_M_BYTES));
static const masked_part_t *const kSs =
    MASKED_LAYOUT(MASKED_SHARES(APP, ss, 0, PQC_MLKEM_SS_BYTES));

#define SET(set)                                                                              \
  {                                                                                           \
      .app = &kApp,                                                                           \
      .k = set,                                                                               \
      .public_key = {ADDR(ek), PQC_MLKEM_EK_BYTES(set)},                                      \
      .seed = MASKED_LAYOUT(MASKED_SHARES(APP, seed, 0, PQC_MLKEM_SEED_BYTES)),               \
      .private_key = MASKED_LAYOUT(MASKED_SHARES(APP, dk, 0, 384 * set),                      \
                                   {ADDR(ek), PQC_MLKEM_EK_BYTES(set), false},                \
                                   {ADDR(ek_hash), 32, false}, MASKED_SHARES(APP, z, 0, 32)), \
  }

static const masked_set_t kSets[] = {SET(kPqcMlkem512), SET(kPqcMlkem768), SET(kPqcMlkem1024)};

pqc_status_t pqc_masked_mlkem_load(void) { return pqc_job_preload(&kApp); }

// Key generation.

pqc_status_t pqc_masked_mlkem_keygen(pqc_mlkem_set_t set, pqc_out_t seed, pqc_out_t ek,
                                     pqc_out_t dk) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), NULL, seed, ek, dk);
}

pqc_status_t pqc_masked_mlkem_keygen_derand(pqc_mlkem_set_t set, pqc_in_t seed, pqc_out_t ek,
                                            pqc_out_t dk) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), &(pqc_key_t){kPqcKeyMaskedSeed, seed},
                             PQC_NO_OUT, ek, dk);
}

pqc_status_t pqc_masked_mlkem_keygen_sideload(pqc_mlkem_set_t set, pqc_out_t ek) {
  return pqc_masked_generate(pqc_masked_find(kSets, set), &kPqcSideloadKey, PQC_NO_OUT, ek,
                             PQC_NO_OUT);
}

pqc_status_t pqc_masked_mlkem_keygen_start(pqc_mlkem_set_t set) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set), NULL);
}

pqc_status_t pqc_masked_mlkem_keygen_derand_start(pqc_mlkem_set_t set, pqc_in_t seed) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set),
                                   &(pqc_key_t){kPqcKeyMaskedSeed, seed});
}

pqc_status_t pqc_masked_mlkem_keygen_sideload_start(pqc_mlkem_set_t set) {
  return pqc_masked_generate_start(pqc_masked_find(kSets, set), &kPqcSideloadKey);
}

pqc_status_t pqc_masked_mlkem_keygen_finalize(pqc_out_t seed, pqc_out_t ek, pqc_out_t dk) {
  return pqc_masked_generate_finalize(kSets, seed, ek, dk);
}

// Encapsulation.

/** `m` is null for randomness from RND. */
static pqc_status_t encaps_start(pqc_mlkem_set_t k, pqc_in_t ek, const pqc_in_t *m) {
  const masked_set_t *set = pqc_masked_find(kSets, k);
  PQC_TRY(set == NULL ? kPqcErrArgument : JOB_CHECK(ek, set->public_key.len));
  PQC_TRY(pqc_masked_open(set, m == NULL ? ABI_OP_ENCAPS : ABI_OP_ENCAPS | ABI_RANDOM_GIVEN, NULL));
  pqc_job_input(ADDR(ek), ek);
  if (m != NULL) {
    pqc_masked_write(&kApp, kM, m->data);
  }
  return pqc_job_run();
}

pqc_status_t pqc_masked_mlkem_encaps_start(pqc_mlkem_set_t set, pqc_in_t ek) {
  return encaps_start(set, ek, NULL);
}

pqc_status_t pqc_masked_mlkem_encaps_derand_start(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m) {
  PQC_TRY(JOB_CHECK(m, PQC_SHARED_BYTES(PQC_MLKEM_M_BYTES)));
  return encaps_start(set, ek, &m);
}

static pqc_status_t check_ct(pqc_mlkem_set_t set, pqc_in_t ct) {
  return pqc_masked_find(kSets, set) == NULL ? kPqcErrArgument
                                             : JOB_CHECK(ct, PQC_MLKEM_CT_BYTES(set));
}

static pqc_status_t check_ss(pqc_out_t ss) {
  return JOB_CHECK(ss, PQC_SHARED_BYTES(PQC_MLKEM_SS_BYTES));
}

static pqc_status_t check_encaps_outputs(pqc_mlkem_set_t set, pqc_out_t ct, pqc_out_t ss) {
  PQC_TRY(check_ct(set, pqc_as_in(ct)));
  return check_ss(ss);
}

pqc_status_t pqc_masked_mlkem_encaps_finalize(pqc_out_t ct, pqc_out_t ss) {
  const masked_set_t *set = pqc_masked_pending(kSets, ABI_OP_ENCAPS, kJobRunning);
  PQC_TRY(set == NULL ? kPqcErrSequence : check_encaps_outputs(set->k, ct, ss));
  return pqc_masked_finish(&kApp, ADDR(ct), ct, &(masked_output_t){kSs, ss, NULL}, 1);
}

pqc_status_t pqc_masked_mlkem_encaps(pqc_mlkem_set_t set, pqc_in_t ek, pqc_out_t ct, pqc_out_t ss) {
  PQC_TRY(check_encaps_outputs(set, ct, ss));
  PQC_TRY(pqc_masked_mlkem_encaps_start(set, ek));
  return pqc_masked_mlkem_encaps_finalize(ct, ss);
}

pqc_status_t pqc_masked_mlkem_encaps_derand(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m,
                                            pqc_out_t ct, pqc_out_t ss) {
  PQC_TRY(check_encaps_outputs(set, ct, ss));
  PQC_TRY(pqc_masked_mlkem_encaps_derand_start(set, ek, m));
  return pqc_masked_mlkem_encaps_finalize(ct, ss);
}

// Decapsulation.

pqc_status_t pqc_masked_mlkem_decaps_start(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct,
                                           bool refresh) {
  PQC_TRY(key == NULL ? kPqcErrArgument : check_ct(set, ct));
  uint32_t mode = refresh ? ABI_OP_DECAPS | ABI_KEY_REFRESH : ABI_OP_DECAPS;
  PQC_TRY(pqc_masked_open(pqc_masked_find(kSets, set), mode, key));
  pqc_job_input(ADDR(ct), ct);
  return pqc_job_run();
}

pqc_status_t pqc_masked_mlkem_decaps_finalize(pqc_out_t ss, const pqc_key_t *key,
                                              pqc_out_t refreshed) {
  const masked_set_t *set = pqc_masked_pending(kSets, ABI_OP_DECAPS, kJobRunning);
  PQC_TRY(set == NULL ? kPqcErrSequence : check_ss(ss));
  masked_output_t outputs[2];
  outputs[0] = (masked_output_t){kSs, ss, NULL};
  uint32_t mode = pqc_job_pending(&kApp, kJobRunning);
  PQC_TRY(pqc_masked_refresh_output(set, mode, key, refreshed, &outputs[1]));
  return pqc_masked_finish(&kApp, 0, PQC_NO_OUT, outputs, ARRAYSIZE(outputs));
}

pqc_status_t pqc_masked_mlkem_decaps(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct,
                                     pqc_out_t ss, pqc_out_t refreshed) {
  PQC_TRY(check_ss(ss));
  PQC_TRY(pqc_masked_check_refresh(key, refreshed));
  PQC_TRY(pqc_masked_mlkem_decaps_start(set, key, ct, !JOB_LEFT_OUT(refreshed)));
  return pqc_masked_mlkem_decaps_finalize(ss, key, refreshed);
}
