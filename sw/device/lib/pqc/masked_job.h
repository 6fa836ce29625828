// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. What masked ML-KEM and ML-DSA do alike: move secrets one share after the other, and
// generate keys.

#ifndef SW_DEVICE_LIB_PQC_MASKED_JOB_H_
#define SW_DEVICE_LIB_PQC_MASKED_JOB_H_

#include "sw/device/lib/pqc/keys.h"
#include "sw/device/lib/pqc/mldsa.h"

/**
 * A stretch of a secret's byte string, and its place in DMEM. Its length is a number of whole rows.
 * A layout is the parts in their order in the string, and then one of length 0.
 */
typedef struct masked_part {
  otbn_addr_t addr;
  uint16_t len;
  bool is_share;
} masked_part_t;

#define MASKED_LAYOUT(...) ((const masked_part_t[]){__VA_ARGS__, {0, 0, false}})

/** The parts for the buffers NAME_s0 and NAME_s1 of an application, from `offset` on. */
#define MASKED_SHARES(app, name, offset, len)            \
  {OTBN_ADDR(app, name##_s0) + (offset), (len), true}, { \
    OTBN_ADDR(app, name##_s1) + (offset), (len), true    \
  }
#define MASKED_DECLARE_SHARES(app, name) \
  OTBN_DECLARE_ADDR(app, name##_s0);     \
  OTBN_DECLARE_ADDR(app, name##_s1)

/** A parameter set. */
typedef struct masked_set {
  const job_app_t *app;
  uint32_t k;
  keys_buffer_t public_key;
  const masked_part_t *seed;
  const masked_part_t *private_key;
} masked_set_t;

/** A secret result, which is read as far as `to` has room, and erased. Without a layout, none. */
typedef struct masked_output {
  const masked_part_t *layout;
  pqc_out_t to;
  /** For a refreshed key: the old one, which has the parts that are not shares. */
  const uint8_t *old;
} masked_output_t;

/** As pqc_keys_find() and pqc_keys_pending(). Every function below refuses a null set. */
const masked_set_t *pqc_masked_find(const masked_set_t family[kKeysSetsPerFamily], uint32_t k);
const masked_set_t *pqc_masked_pending(const masked_set_t family[kKeysSetsPerFamily],
                                       uint32_t operation, job_phase_t phase);

/** Writes a secret, whose length has been checked, to the open job. */
void pqc_masked_write(const job_app_t *app, const masked_part_t *layout, const uint8_t *bytes);

/** Checks a key, opens a job with `mode` and the set, and passes the key, unless that is null. */
PQC_RESULT pqc_masked_open(const masked_set_t *set, uint32_t mode, const pqc_key_t *key);

/** Checks, before an operation starts, the buffer that is to get its refreshed key, if any. */
PQC_RESULT pqc_masked_check_refresh(const pqc_key_t *key, pqc_out_t refreshed);

/** Checks the same at the end of the pending operation, whose mode is `mode`, and describes it. */
PQC_RESULT pqc_masked_refresh_output(const masked_set_t *set, uint32_t mode, const pqc_key_t *key,
                                     pqc_out_t refreshed, masked_output_t *output);

/** Waits for the end of the run, takes its public result and its secret ones, and closes the job.
 */
PQC_RESULT pqc_masked_finish(const job_app_t *app, otbn_addr_t addr, pqc_out_t result,
                             const masked_output_t *secrets, size_t count);

/** Key generation, from a seed or the key manager's key, or from RND if `from` is null. */
PQC_RESULT pqc_masked_generate(const masked_set_t *set, const pqc_key_t *from, pqc_out_t seed,
                               pqc_out_t public_key, pqc_out_t private_key);
PQC_RESULT pqc_masked_generate_start(const masked_set_t *set, const pqc_key_t *from);
PQC_RESULT pqc_masked_generate_finalize(const masked_set_t family[kKeysSetsPerFamily],
                                        pqc_out_t seed, pqc_out_t public_key,
                                        pqc_out_t private_key);

// ML-DSA's keys.

/** The lengths of the parts of sk. */
enum { kSkRhoBytes = 32, kSkKBytes = 32, kSkTrBytes = 64 };
#define SK_S1_BYTES(k) ((k) == kPqcMldsa44 ? 384u : (k) == kPqcMldsa65 ? 640u : 672u)
#define SK_S2_BYTES(k) ((k) == kPqcMldsa44 ? 384u : 768u)
#define SK_T0_BYTES(k) (416u * (k))

extern const masked_set_t pqc_masked_mldsa_sets[kKeysSetsPerFamily];

#endif  // SW_DEVICE_LIB_PQC_MASKED_JOB_H_
