// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/mlkem.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/keys.h"

#ifdef PQC_COMBINED_IMAGE
#define APP combined
#else
#define APP mlkem
#endif

OTBN_DECLARE_IMAGE(APP);
OTBN_DECLARE_ADDR(APP, mode);
OTBN_DECLARE_ADDR(APP, status);
OTBN_DECLARE_ADDR(APP, seed);
OTBN_DECLARE_ADDR(APP, m);
OTBN_DECLARE_ADDR(APP, ek);
OTBN_DECLARE_ADDR(APP, dk);
OTBN_DECLARE_ADDR(APP, ct);
OTBN_DECLARE_ADDR(APP, ss);

#define ADDR(symbol) OTBN_ADDR(APP, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(APP);
static const job_app_t kApp = {JOB_APP(APP, &kImage)};

#define SET(set)                                          \
  {                                                       \
      .app = &kApp,                                       \
      .k = set,                                           \
      .seed = {ADDR(seed), PQC_MLKEM_SEED_BYTES},         \
      .public_key = {ADDR(ek), PQC_MLKEM_EK_BYTES(set)},  \
      .private_key = {ADDR(dk), PQC_MLKEM_DK_BYTES(set)}, \
  }

static const keys_set_t kSets[] = {SET(kPqcMlkem512), SET(kPqcMlkem768), SET(kPqcMlkem1024)};

pqc_status_t pqc_mlkem_load(void) { return pqc_job_preload(&kApp); }

static pqc_status_t check_ct(pqc_mlkem_set_t set, const uint8_t *data, size_t len) {
  return pqc_keys_find(kSets, set) == NULL ? kPqcErrArgument
                                           : pqc_job_check(data, len, PQC_MLKEM_CT_BYTES(set));
}

// Key generation and checks.

pqc_status_t pqc_mlkem_keygen(pqc_mlkem_set_t set, pqc_out_t seed, pqc_out_t ek, pqc_out_t dk) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), NULL, seed, ek, dk);
}

pqc_status_t pqc_mlkem_keygen_derand(pqc_mlkem_set_t set, pqc_in_t seed, pqc_out_t ek,
                                     pqc_out_t dk) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), &(pqc_key_t){kPqcKeySeed, seed}, PQC_NO_OUT,
                           ek, dk);
}

pqc_status_t pqc_mlkem_keygen_sideload(pqc_mlkem_set_t set, pqc_out_t ek) {
  return pqc_keys_generate(pqc_keys_find(kSets, set), &kPqcSideloadKey, PQC_NO_OUT, ek, PQC_NO_OUT);
}

pqc_status_t pqc_mlkem_keygen_start(pqc_mlkem_set_t set) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), NULL);
}

pqc_status_t pqc_mlkem_keygen_derand_start(pqc_mlkem_set_t set, pqc_in_t seed) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), &(pqc_key_t){kPqcKeySeed, seed});
}

pqc_status_t pqc_mlkem_keygen_sideload_start(pqc_mlkem_set_t set) {
  return pqc_keys_generate_start(pqc_keys_find(kSets, set), &kPqcSideloadKey);
}

pqc_status_t pqc_mlkem_keygen_finalize(pqc_out_t seed, pqc_out_t ek, pqc_out_t dk) {
  return pqc_keys_generate_finalize(kSets, seed, ek, dk);
}

pqc_status_t pqc_mlkem_public_key(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_out_t ek) {
  // In dk, ek follows the k polynomials of 384 bytes that are secret.
  return pqc_keys_public(pqc_keys_find(kSets, set), key, ADDR(dk) + 384u * set, ek);
}

pqc_status_t pqc_mlkem_check_public(pqc_mlkem_set_t set, pqc_in_t ek) {
  PQC_TRY(pqc_keys_open_public(pqc_keys_find(kSets, set), ABI_OP_CHECK_PUBLIC, ek));
  PQC_TRY(pqc_job_run());
  return pqc_job_finish(NULL, 0);
}

pqc_status_t pqc_mlkem_check_private(pqc_mlkem_set_t set, pqc_in_t dk) {
  return pqc_keys_check_private(pqc_keys_find(kSets, set), dk);
}

pqc_status_t pqc_mlkem_check_pair(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ek,
                                  pqc_out_t scratch) {
  uint8_t secrets[2][PQC_MLKEM_SS_BYTES];
  pqc_status_t status = pqc_mlkem_encaps(set, ek, scratch, PQC_OUT(secrets[0]));
  if (status == kPqcOk) {
    status = pqc_mlkem_decaps(set, key, pqc_as_in(scratch), PQC_OUT(secrets[1]));
  }
  if (status == kPqcOk && !memory_equal(secrets[0], secrets[1], sizeof(secrets[0]))) {
    status = kPqcErrKey;
  }
  memory_erase(secrets, sizeof(secrets));
  return status;
}

// Encapsulation.

pqc_status_t pqc_mlkem_encaps_start(pqc_mlkem_set_t set, pqc_in_t ek) {
  PQC_TRY(pqc_keys_open_public(pqc_keys_find(kSets, set), ABI_OP_ENCAPS, ek));
  return pqc_job_run();
}

pqc_status_t pqc_mlkem_encaps_derand_start(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m) {
  PQC_TRY(JOB_CHECK(m, PQC_MLKEM_M_BYTES));
  PQC_TRY(pqc_keys_open_public(pqc_keys_find(kSets, set), ABI_OP_ENCAPS | ABI_RANDOM_GIVEN, ek));
  pqc_job_input(ADDR(m), m);
  return pqc_job_run();
}

static pqc_status_t check_encaps_outputs(pqc_mlkem_set_t set, pqc_out_t ct, pqc_out_t ss) {
  PQC_TRY(check_ct(set, ct.data, ct.len));
  return JOB_CHECK(ss, PQC_MLKEM_SS_BYTES);
}

pqc_status_t pqc_mlkem_encaps_finalize(pqc_out_t ct, pqc_out_t ss) {
  const keys_set_t *set = pqc_keys_pending(kSets, ABI_OP_ENCAPS, kJobRunning);
  if (set == NULL) {
    return kPqcErrSequence;
  }
  PQC_TRY(check_encaps_outputs(set->k, ct, ss));
  const job_output_t outputs[] = {{ADDR(ct), ct.len, ct, false}, {ADDR(ss), ss.len, ss, true}};
  return pqc_job_finish(outputs, ARRAYSIZE(outputs));
}

pqc_status_t pqc_mlkem_encaps(pqc_mlkem_set_t set, pqc_in_t ek, pqc_out_t ct, pqc_out_t ss) {
  PQC_TRY(check_encaps_outputs(set, ct, ss));
  PQC_TRY(pqc_mlkem_encaps_start(set, ek));
  return pqc_mlkem_encaps_finalize(ct, ss);
}

pqc_status_t pqc_mlkem_encaps_derand(pqc_mlkem_set_t set, pqc_in_t ek, pqc_in_t m, pqc_out_t ct,
                                     pqc_out_t ss) {
  PQC_TRY(check_encaps_outputs(set, ct, ss));
  PQC_TRY(pqc_mlkem_encaps_derand_start(set, ek, m));
  return pqc_mlkem_encaps_finalize(ct, ss);
}

// Decapsulation.

pqc_status_t pqc_mlkem_decaps_start(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct) {
  PQC_TRY(check_ct(set, ct.data, ct.len));
  PQC_TRY(pqc_keys_open_private(pqc_keys_find(kSets, set), ABI_OP_DECAPS, key));
  pqc_job_input(ADDR(ct), ct);
  return pqc_job_run();
}

pqc_status_t pqc_mlkem_decaps_finalize(pqc_out_t ss) {
  if (pqc_keys_pending(kSets, ABI_OP_DECAPS, kJobRunning) == NULL) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(ss, PQC_MLKEM_SS_BYTES));
  return pqc_job_finish(&(job_output_t){ADDR(ss), ss.len, ss, true}, 1);
}

pqc_status_t pqc_mlkem_decaps(pqc_mlkem_set_t set, const pqc_key_t *key, pqc_in_t ct,
                              pqc_out_t ss) {
  PQC_TRY(JOB_CHECK(ss, PQC_MLKEM_SS_BYTES));
  PQC_TRY(pqc_mlkem_decaps_start(set, key, ct));
  return pqc_mlkem_decaps_finalize(ss);
}
