// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Whole SLH-DSA signatures. Each takes millions of cycles, so this test runs only on demand.

#include "sw/device/lib/pqc/slhdsa.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/slhdsa_answers.h"
#include "sw/device/tests/test.h"

static const pqc_slhdsa_set_t kSet = kPqcSlhdsaShake128f;
static const pqc_slhdsa_message_t kShort = {.bytes = PQC_IN(kShortMessage)};

static SOC_UNCLEARED uint8_t sig[PQC_SLHDSA_SIG_BYTES(kPqcSlhdsaShake128f)];

static void the_self_test_passes(void) { CHECK_OK(pqc_slhdsa_self_test()); }

static void a_seed_signs_a_long_message_with_the_guard(void) {
  const pqc_key_t seed = {kPqcKeySeed, {kSlh128fSk, PQC_SLHDSA_SEED_BYTES(kSet)}};
  const pqc_slhdsa_message_t message = {.bytes = PQC_IN(kMessage), .context = PQC_IN(kContext)};
  CHECK_OK(pqc_slhdsa_sign_derand(kSet, kPqcSlhdsaTwice, &seed, &message, PQC_IN(kSlh128fRnd),
                                  PQC_OUT(sig)));
  CHECK_BYTES(sig, kSlh128fLongSig);
}

static void a_sideloaded_key_signs_in_pieces_with_checked_transfers(void) {
  soc_sideload(kShares);
  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_slhdsa_sign_derand_init(kSet, kPqcSlhdsaOnce, &kPqcSideloadKey, &kShort, PQC_NO_IN));
  CHECK_OK(pqc_slhdsa_sign_rewind());
  CHECK_OK(pqc_slhdsa_update(kShort.bytes));
  size_t done = 0;
  for (size_t len; done < sizeof(sig) / 2; done += len) {
    CHECK_OK(pqc_slhdsa_sign_read((pqc_out_t){sig + done, 333}, &len));
  }
  CHECK_OK(pqc_slhdsa_sign_final((pqc_out_t){sig + done, sizeof(sig) - done}));
  pqc_set_checked_transfers(false);
  CHECK_BYTES(sig, kSlhSideloadSig);
}

static void a_key_with_a_wrong_root_gives_no_signature(void) {
  uint8_t sk[sizeof(kSlh128fSk)];
  __builtin_memcpy(sk, kSlh128fSk, sizeof(sk));
  sk[sizeof(sk) - 1] ^= 1;
  const pqc_key_t key = {kPqcKeyExpanded, PQC_IN(sk)};
  CHECK_STATUS(pqc_slhdsa_sign(kSet, kPqcSlhdsaOnce, &key, &kShort, PQC_OUT(sig)), kPqcErrKey);
  // OTBN finds that out in place of its last part, which has 608 bytes.
  CHECK(test_zeroed(sig, sizeof(sig) - 608));
}

static void a_set_whose_parts_are_not_whole_rows_signs(void) {
  static SOC_UNCLEARED uint8_t larger[PQC_SLHDSA_SIG_BYTES(kPqcSlhdsaShake192f)];
  const pqc_key_t key = {kPqcKeyExpanded, PQC_IN(kSlh192fSk)};
  CHECK_OK(pqc_slhdsa_sign_derand(kPqcSlhdsaShake192f, kPqcSlhdsaOnce, &key, &kShort, PQC_NO_IN,
                                  PQC_OUT(larger)));
  CHECK_BYTES(larger, kSlh192fShortSig);
}

int main(void) {
  RUN(the_self_test_passes);
  RUN(a_seed_signs_a_long_message_with_the_guard);
  RUN(a_sideloaded_key_signs_in_pieces_with_checked_transfers);
  RUN(a_key_with_a_wrong_root_gives_no_signature);
  RUN(a_set_whose_parts_are_not_whole_rows_signs);
  return 0;
}
