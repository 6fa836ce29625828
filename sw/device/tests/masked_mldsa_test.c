// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_mldsa.h"

#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/masked_job.h"
#include "sw/device/lib/pqc/masked_self_test.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

MASKED_DECLARE_SHARES(mldsa_masked, sk);

#define kSet kPqcMldsa44

static SOC_UNCLEARED uint8_t old[PQC_MASKED_MLDSA_SK_BYTES(kSet)], fresh[sizeof(old)];
static SOC_UNCLEARED uint8_t rnd[PQC_SHARED_BYTES(PQC_MLDSA_RND_BYTES)];
static SOC_UNCLEARED uint8_t sig[sizeof(kDsaLongSig)];
static const pqc_key_t kKey = {kPqcKeyMaskedExpanded, {old, sizeof(old)}};

static void test_a_message_in_pieces_and_a_refreshed_key(void) {
  static SOC_UNCLEARED uint8_t joined[sizeof(kDsaSk)];
  const pqc_mldsa_message_t first = {{kMessage, 5}, PQC_IN(kContext), kPqcMldsaPure};
  CHECK_OK(pqc_mldsa_split_key(kSet, PQC_IN(kDsaSk), PQC_OUT(old)));
  CHECK_OK(pqc_split(PQC_IN(kDsaLongRnd), PQC_OUT(rnd)));
  CHECK_OK(pqc_masked_mldsa_sign_derand_init(kSet, &kKey, &first, PQC_IN(rnd), true));
  CHECK_STATUS(pqc_mldsa_update(PQC_IN(kMessage)), kPqcErrSequence);
  CHECK_OK(pqc_masked_mldsa_update((pqc_in_t){kMessage + 5, 1000}));
  for (pqc_in_t rest = {kMessage + 1005, sizeof(kMessage) - 1005}; rest.len > 0;) {
    CHECK_OK(pqc_masked_mldsa_feed(&rest));
  }
  CHECK_STATUS(pqc_masked_mldsa_sign_final(PQC_OUT(sig), NULL, PQC_OUT(fresh)), kPqcErrArgument);
  CHECK_OK(pqc_masked_mldsa_sign_final(PQC_OUT(sig), &kKey, PQC_OUT(fresh)));
  CHECK_BYTES(sig, kDsaLongSig);
  CHECK_EQ(OTBN_DMEM_WORD(OTBN_ADDR(mldsa_masked, sk_s0)), 0);
  CHECK_EQ(OTBN_DMEM_WORD(OTBN_ADDR(mldsa_masked, sk_s1)), 0);
  CHECK(test_same(old, fresh, 32) && !test_same(old + 32, fresh + 32, 16));  // rho, and K
  CHECK_OK(pqc_mldsa_join_key(kSet, PQC_IN(fresh), PQC_OUT(joined)));
  CHECK_BYTES(joined, kDsaSk);
}

static void test_a_sideloaded_key(void) {
  const pqc_mldsa_message_t message = {.bytes = PQC_IN(kMessage)};
  soc_sideload(kShares);
  CHECK_OK(pqc_split(PQC_IN(kDsaSideloadRnd), PQC_OUT(rnd)));
  CHECK_STATUS(pqc_masked_mldsa_sign_start(kSet, &kPqcSideloadKey, &message, true),
               kPqcErrArgument);
  CHECK_OK(
      pqc_masked_mldsa_sign_derand_start(kSet, &kPqcSideloadKey, &message, PQC_IN(rnd), false));
  CHECK_OK(pqc_masked_mldsa_sign_finalize(PQC_OUT(sig), NULL, PQC_NO_OUT));
  CHECK_BYTES(sig, kDsaSideloadSig);
}

static void test_key_generation_in_two_halves(void) {
  static SOC_UNCLEARED uint8_t seed[PQC_SHARED_BYTES(PQC_MLDSA_SEED_BYTES)], pk[sizeof(kDsaPk)];
  CHECK_OK(pqc_split(PQC_IN(kDsaSeed), PQC_OUT(seed)));
  CHECK_OK(pqc_masked_mldsa_keygen_derand_start(kSet, PQC_IN(seed)));
  CHECK_OK(pqc_masked_mldsa_keygen_finalize(PQC_NO_OUT, PQC_OUT(pk), PQC_NO_OUT));
  CHECK_BYTES(pk, kDsaPk);
  CHECK_OK(pqc_masked_mldsa_keygen_sideload_start(kSet));
  CHECK_STATUS(pqc_masked_mldsa_keygen_finalize(PQC_OUT(seed), PQC_OUT(pk), PQC_NO_OUT),
               kPqcErrArgument);
  CHECK_OK(pqc_masked_mldsa_keygen_finalize(PQC_NO_OUT, PQC_OUT(pk), PQC_NO_OUT));
  CHECK_BYTES(pk, kDsaSideloadPk);
}

static void test_refusals_and_an_abort(void) {
  const pqc_mldsa_message_t message = {.bytes = PQC_IN(kShortMessage)};
  const pqc_key_t plain = {kPqcKeyExpanded, PQC_IN(kDsaSk)};
  CHECK_STATUS(pqc_masked_mldsa_sign_start(kSet, &plain, &message, false), kPqcErrArgument);
  CHECK_STATUS(pqc_masked_mldsa_sign_start(kPqcMldsa65, &kKey, &message, false), kPqcErrLength);
  CHECK_STATUS(
      pqc_masked_mldsa_sign_derand_start(kSet, &kKey, &message, PQC_IN(kDsaLongRnd), false),
      kPqcErrLength);
  CHECK_STATUS(pqc_masked_mldsa_end_message(), kPqcErrSequence);
  CHECK_OK(pqc_masked_mldsa_sign_init(kSet, &kKey, &message, false));
  CHECK_OK(pqc_abort());
}

static void test_the_self_test(void) {
  static SOC_UNCLEARED pqc_masked_self_test_space_t space;
  CHECK_OK(pqc_masked_self_test(&space));
}

int main(void) {
  RUN(test_a_message_in_pieces_and_a_refreshed_key);
  RUN(test_a_sideloaded_key);
  RUN(test_key_generation_in_two_halves);
  RUN(test_refusals_and_an_abort);
  RUN(test_the_self_test);
  return 0;
}
