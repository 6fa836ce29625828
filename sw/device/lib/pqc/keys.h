// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. What ML-KEM and ML-DSA do alike with keys: generate, pass and check them.

#ifndef SW_DEVICE_LIB_PQC_KEYS_H_
#define SW_DEVICE_LIB_PQC_KEYS_H_

#include "sw/device/lib/pqc/job.h"

/** Where an application keeps one of its buffers, and how long that is. */
typedef struct keys_buffer {
  otbn_addr_t addr;
  size_t len;
} keys_buffer_t;

/** A parameter set. */
typedef struct keys_set {
  const job_app_t *app;
  uint32_t k;
  keys_buffer_t seed;
  keys_buffer_t public_key;
  keys_buffer_t private_key;
} keys_set_t;

enum { kKeysSetsPerFamily = 3 };

/** One of a family's sets, or null. Every function below refuses a null set. */
const keys_set_t *pqc_keys_find(const keys_set_t family[kKeysSetsPerFamily], uint32_t k);

/** The set of the family's pending job, or null unless that is `operation` in `phase`. */
const keys_set_t *pqc_keys_pending(const keys_set_t family[kKeysSetsPerFamily], uint32_t operation,
                                   job_phase_t phase);

/** Check a key, open a job with `mode` and the set, and pass the key. */
PQC_RESULT pqc_keys_open_public(const keys_set_t *set, uint32_t mode, pqc_in_t key);
PQC_RESULT pqc_keys_open_private(const keys_set_t *set, uint32_t mode, const pqc_key_t *key);

/** Runs ABI_OP_CHECK_PRIVATE. */
PQC_RESULT pqc_keys_check_private(const keys_set_t *set, pqc_in_t key);

/** The public key of a private one in any form. Checking an expanded key leaves it at `checked`. */
PQC_RESULT pqc_keys_public(const keys_set_t *set, const pqc_key_t *key, otbn_addr_t checked,
                           pqc_out_t public_key);

/** Key generation, from a seed or the key manager's key, or from RND if `from` is null. */
PQC_RESULT pqc_keys_generate(const keys_set_t *set, const pqc_key_t *from, pqc_out_t seed,
                             pqc_out_t public_key, pqc_out_t private_key);
PQC_RESULT pqc_keys_generate_start(const keys_set_t *set, const pqc_key_t *from);
PQC_RESULT pqc_keys_generate_finalize(const keys_set_t family[kKeysSetsPerFamily], pqc_out_t seed,
                                      pqc_out_t public_key, pqc_out_t private_key);

#endif  // SW_DEVICE_LIB_PQC_KEYS_H_
