// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/self_test_answers.h"
#include "sw/device/lib/pqc/slhdsa.h"
#include "sw/device/lib/pqc/slhdsa_self_test_answers.h"

/** Any input is a part of kSelfTestInput. */
static pqc_in_t input(size_t len) { return (pqc_in_t){(const uint8_t *)kSelfTestInput, len}; }

static pqc_status_t expect_verdict(size_t message_bytes, pqc_status_t expected) {
  const pqc_slhdsa_message_t message = {.bytes = input(message_bytes)};
  hardened_bool_t valid;
  pqc_status_t status = pqc_slhdsa_verify(kPqcSlhdsaShake128s, PQC_IN(kSelfTestSmallKey), &message,
                                          PQC_IN(kSelfTestSmallSignature), &valid);
  if (status != kPqcOk && status != kPqcErrSignature) {
    return status;
  }
  bool agree = valid == (status == kPqcOk ? kHardenedBoolTrue : kHardenedBoolFalse);
  return status == expected && agree ? kPqcOk : kPqcErrFault;
}

pqc_status_t pqc_slhdsa_verify_self_test(void) {
  PQC_TRY(expect_verdict(kSelfTestSlhdsaMessageBytes, kPqcOk));
  return expect_verdict(kSelfTestSlhdsaMessageBytes + 1, kPqcErrSignature);
}

// A signature is a string of 16-byte hash values. Their XOR is compared, so it needs no buffer.
static pqc_status_t test_signing(void) {
  uint8_t pk[PQC_SLHDSA_PK_BYTES(kPqcSlhdsaShake128f)];
  uint8_t sk[PQC_SLHDSA_SK_BYTES(kPqcSlhdsaShake128f)];
  PQC_TRY(pqc_slhdsa_keygen_derand(kPqcSlhdsaShake128f,
                                   input(PQC_SLHDSA_SEED_BYTES(kPqcSlhdsaShake128f)), PQC_OUT(pk),
                                   PQC_OUT(sk)));
  if (!memory_equal(pk, kSelfTestFastKey, sizeof(pk))) {
    return kPqcErrFault;
  }

  const pqc_key_t key = {kPqcKeyExpanded, PQC_IN(sk)};
  const pqc_slhdsa_message_t message = {.bytes = input(kSelfTestSlhdsaMessageBytes)};
  PQC_TRY(
      pqc_slhdsa_sign_derand_start(kPqcSlhdsaShake128f, kPqcSlhdsaOnce, &key, &message, PQC_NO_IN));
  uint32_t sum[ARRAYSIZE(kSelfTestFastSignatureSum)] = {0};
  uint32_t piece[32];
  size_t len;
  do {
    // Parts and pieces are whole hash values, so each piece begins with one.
    PQC_TRY(pqc_slhdsa_sign_read(PQC_OUT(piece), &len));
    for (size_t i = 0; i < len / 4; ++i) {
      sum[i % ARRAYSIZE(sum)] ^= piece[i];
    }
  } while (len > 0);
  PQC_TRY(pqc_slhdsa_sign_finalize(PQC_NO_OUT));
  return memory_equal(sum, kSelfTestFastSignatureSum, sizeof(sum)) ? kPqcOk : kPqcErrFault;
}

pqc_status_t pqc_slhdsa_self_test(void) {
  PQC_TRY(pqc_slhdsa_verify_self_test());
  // The test's key and message are good, so to refuse one is a wrong answer too.
  pqc_status_t status = test_signing();
  return status == kPqcErrKey || status == kPqcErrMessageChanged ? kPqcErrFault : status;
}
