// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/keys.h"

#include "sw/device/lib/otbn/bytes.h"

const keys_set_t *pqc_keys_find(const keys_set_t family[kKeysSetsPerFamily], uint32_t k) {
  for (size_t i = 0; i < kKeysSetsPerFamily; ++i) {
    if (family[i].k == k) {
      return &family[i];
    }
  }
  return NULL;
}

const keys_set_t *pqc_keys_pending(const keys_set_t family[kKeysSetsPerFamily], uint32_t operation,
                                   job_phase_t phase) {
  uint32_t mode = pqc_job_pending(family->app, phase);
  if ((mode & ABI_OP_MASK) != operation) {
    return NULL;
  }
  return pqc_keys_find(family, (mode & ABI_SET_MASK) >> ABI_SET_SHIFT);
}

static pqc_status_t open_with(const keys_set_t *set, uint32_t mode, keys_buffer_t buffer,
                              pqc_in_t key) {
  PQC_TRY(JOB_CHECK(key, buffer.len));
  PQC_TRY(pqc_job_open(set->app, mode | set->k << ABI_SET_SHIFT));
  pqc_job_input(buffer.addr, key);
  return kPqcOk;
}

pqc_status_t pqc_keys_open_public(const keys_set_t *set, uint32_t mode, pqc_in_t key) {
  return set == NULL ? kPqcErrArgument : open_with(set, mode, set->public_key, key);
}

pqc_status_t pqc_keys_open_private(const keys_set_t *set, uint32_t mode, const pqc_key_t *key) {
  if (set == NULL || key == NULL) {
    return kPqcErrArgument;
  }
  switch (key->form) {
    case kPqcKeyExpanded:
      return open_with(set, mode | ABI_KEY_DEFAULT, set->private_key, key->bytes);
    case kPqcKeySeed:
      return open_with(set, mode | ABI_KEY_SEED, set->seed, key->bytes);
    case kPqcKeySideload:
      return open_with(set, mode | ABI_KEY_SIDELOAD, (keys_buffer_t){0, 0}, key->bytes);
    default:
      return kPqcErrArgument;
  }
}

pqc_status_t pqc_keys_check_private(const keys_set_t *set, pqc_in_t key) {
  PQC_TRY(pqc_keys_open_private(set, ABI_OP_CHECK_PRIVATE, &(pqc_key_t){kPqcKeyExpanded, key}));
  PQC_TRY(pqc_job_run());
  return pqc_job_finish(NULL, 0);
}

/** Checks the buffers for a key pair from `source`, one of ABI_KEY_*. */
static pqc_status_t check_outputs(const keys_set_t *set, uint32_t source, pqc_out_t seed,
                                  pqc_out_t public_key, pqc_out_t private_key) {
  bool wants_seed = !JOB_LEFT_OUT(seed);
  bool wants_private = !JOB_LEFT_OUT(private_key);
  bool loses_key = source == ABI_KEY_DEFAULT && !wants_seed && !wants_private;
  if (set == NULL || loses_key || (wants_seed && source != ABI_KEY_DEFAULT) ||
      (wants_private && source == ABI_KEY_SIDELOAD)) {
    return kPqcErrArgument;
  }
  PQC_TRY(JOB_CHECK(seed, wants_seed ? set->seed.len : 0));
  PQC_TRY(JOB_CHECK(private_key, wants_private ? set->private_key.len : 0));
  return JOB_CHECK(public_key, set->public_key.len);
}

static pqc_status_t finish(const keys_set_t *set, uint32_t source, pqc_out_t seed,
                           pqc_out_t public_key, pqc_out_t private_key) {
  const job_output_t outputs[] = {
      {set->public_key.addr, set->public_key.len, public_key, false},
      {set->private_key.addr, set->private_key.len, private_key, source != ABI_KEY_SIDELOAD},
      {set->seed.addr, set->seed.len, seed, source == ABI_KEY_DEFAULT},
  };
  return pqc_job_finish(outputs, ARRAYSIZE(outputs));
}

pqc_status_t pqc_keys_generate_start(const keys_set_t *set, const pqc_key_t *from) {
  if (set == NULL) {
    return kPqcErrArgument;
  }
  PQC_TRY(from == NULL ? open_with(set, ABI_OP_KEYGEN, (keys_buffer_t){0, 0}, PQC_NO_IN)
                       : pqc_keys_open_private(set, ABI_OP_KEYGEN, from));
  return pqc_job_run();
}

pqc_status_t pqc_keys_generate_finalize(const keys_set_t family[kKeysSetsPerFamily], pqc_out_t seed,
                                        pqc_out_t public_key, pqc_out_t private_key) {
  const keys_set_t *set = pqc_keys_pending(family, ABI_OP_KEYGEN, kJobRunning);
  if (set == NULL) {
    return kPqcErrSequence;
  }
  uint32_t source = pqc_job_pending(set->app, kJobRunning) & ABI_KEY_MASK;
  PQC_TRY(check_outputs(set, source, seed, public_key, private_key));
  return finish(set, source, seed, public_key, private_key);
}

pqc_status_t pqc_keys_generate(const keys_set_t *set, const pqc_key_t *from, pqc_out_t seed,
                               pqc_out_t public_key, pqc_out_t private_key) {
  uint32_t source = ABI_KEY_DEFAULT;
  if (from != NULL) {
    source = from->form == kPqcKeySeed ? ABI_KEY_SEED : ABI_KEY_SIDELOAD;
  }
  PQC_TRY(check_outputs(set, source, seed, public_key, private_key));
  PQC_TRY(pqc_keys_generate_start(set, from));
  return finish(set, source, seed, public_key, private_key);
}

pqc_status_t pqc_keys_public(const keys_set_t *set, const pqc_key_t *key, otbn_addr_t checked,
                             pqc_out_t public_key) {
  if (set == NULL || key == NULL) {
    return kPqcErrArgument;
  }
  if (key->form != kPqcKeyExpanded) {
    return pqc_keys_generate(set, key, PQC_NO_OUT, public_key, PQC_NO_OUT);
  }
  PQC_TRY(JOB_CHECK(public_key, set->public_key.len));
  PQC_TRY(pqc_keys_open_private(set, ABI_OP_CHECK_PRIVATE, key));
  PQC_TRY(pqc_job_run());
  return pqc_job_finish(&(job_output_t){checked, public_key.len, public_key, false}, 1);
}
