// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/signature.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/mldsa.h"

static const uint8_t kDigestBytes[] = {
    [kPqcMldsaSha2_224] = 28, [kPqcMldsaSha2_256] = 32,     [kPqcMldsaSha2_384] = 48,
    [kPqcMldsaSha2_512] = 64, [kPqcMldsaSha2_512_224] = 28, [kPqcMldsaSha2_512_256] = 32,
    [kPqcMldsaSha3_224] = 28, [kPqcMldsaSha3_256] = 32,     [kPqcMldsaSha3_384] = 48,
    [kPqcMldsaSha3_512] = 64, [kPqcMldsaShake128] = 32,     [kPqcMldsaShake256] = 64,
};

pqc_status_t pqc_signature_check_message(pqc_in_t bytes, pqc_in_t context, uint32_t form, bool more,
                                         uint32_t *mode) {
  bool is_digest = form != kPqcMldsaPure && form != kPqcMldsaInternal;
  bool takes_context = form < ARRAYSIZE(kDigestBytes);
  if (form == kPqcMldsaMu || form == kPqcMldsaInternal) {
    *mode |= is_digest ? ABI_MSG_MU : ABI_MSG_INTERNAL;
  } else if (takes_context) {
    *mode |= is_digest ? ABI_MSG_PREHASH | form << ABI_HASH_SHIFT : ABI_MSG_PURE;
  } else {
    return kPqcErrArgument;
  }
  if ((is_digest && more) || (!takes_context && context.len > 0)) {
    return kPqcErrArgument;
  }
  if (context.len > PQC_MLDSA_MAX_CONTEXT_BYTES) {
    return kPqcErrContext;
  }
  PQC_TRY(JOB_CHECK(context, context.len));
  if (!is_digest) {
    return JOB_CHECK(bytes, bytes.len);
  }
  return JOB_CHECK(bytes, takes_context ? kDigestBytes[form] : PQC_MLDSA_MU_BYTES);
}

pqc_status_t pqc_signature_presume_invalid(hardened_bool_t *valid) {
  if (valid == NULL) {
    return kPqcErrArgument;
  }
  *valid = kHardenedBoolFalse;
  return kPqcOk;
}

void pqc_signature_claim(otbn_addr_t addr, uint32_t *claimed, const uint8_t *bytes, size_t words) {
  for (size_t i = 0; i < words; ++i) {
    claimed[i] = ~otbn_load_word(bytes + 4 * i);
  }
  pqc_job_write(addr, (pqc_in_t){(const uint8_t *)claimed, 4 * words});
  for (size_t i = 0; i < words; ++i) {
    claimed[i] = ~claimed[i];
  }
}

/** All ones if `value` is zero, else zero, without a branch. */
static inline uint32_t mask_if_zero(uint32_t value) {
  return launder32((value | -value) >> 31) - 1;
}

/**
 * No instruction here holds the value of truth. It can come only from OTBN's status word, and only
 * through a mask that a second comparison opens.
 */
hardened_bool_t pqc_signature_verdict(const job_app_t *app, otbn_addr_t addr,
                                      const uint32_t *claimed, size_t words) {
  _Static_assert(ABI_STATUS_OK == kHardenedBoolTrue, "The status word is the verdict.");
  uint32_t difference = 0;
  size_t i = 0;
  for (; launder32(i) < words; ++i) {
    difference |= OTBN_DMEM_WORD(addr + 4 * i) ^ claimed[i];
  }
  difference |= launder32(i) ^ words;
  uint32_t status = OTBN_DMEM_WORD(app->status);
  return kHardenedBoolFalse ^ (mask_if_zero(difference) & (status ^ kHardenedBoolFalse));
}
