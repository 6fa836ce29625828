// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/mlkem.h"

#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

static const pqc_mlkem_set_t kSet = kPqcMlkem512;
static const pqc_key_t kExpanded = {kPqcKeyExpanded, PQC_IN(kKemDk)};
static const pqc_key_t kSeed = {kPqcKeySeed, PQC_IN(kKemSeed)};

static SOC_UNCLEARED uint8_t seed[PQC_MLKEM_SEED_BYTES];
static SOC_UNCLEARED uint8_t ek[PQC_MLKEM_EK_BYTES(kPqcMlkem512)];
static SOC_UNCLEARED uint8_t dk[PQC_MLKEM_DK_BYTES(kPqcMlkem512)];
static SOC_UNCLEARED uint8_t ct[PQC_MLKEM_CT_BYTES(kPqcMlkem512)];
static SOC_UNCLEARED uint8_t ss[PQC_MLKEM_SS_BYTES];

static void check_decaps(const pqc_key_t *key, pqc_in_t ciphertext, const uint8_t *expected) {
  test_mark(ss, sizeof(ss));
  CHECK_OK(pqc_mlkem_decaps(kSet, key, ciphertext, PQC_OUT(ss)));
  CHECK(test_same(ss, expected, sizeof(ss)));
}

static void a_valid_call_works(void) { check_decaps(&kExpanded, PQC_IN(kKemCt), kKemSs); }

static void blocking_calls_give_the_known_answers(void) {
  CHECK_OK(pqc_mlkem_keygen_derand(kSet, PQC_IN(kKemSeed), PQC_OUT(ek), PQC_OUT(dk)));
  CHECK_BYTES(ek, kKemEk);
  CHECK_BYTES(dk, kKemDk);
  CHECK_OK(pqc_mlkem_encaps_derand(kSet, PQC_IN(ek), PQC_IN(kKemM), PQC_OUT(ct), PQC_OUT(ss)));
  CHECK_BYTES(ct, kKemCt);
  CHECK_BYTES(ss, kKemSs);
  check_decaps(&kExpanded, PQC_IN(ct), kKemSs);
  check_decaps(&kSeed, PQC_IN(ct), kKemSs);
}

static void fresh_keys_and_secrets_differ_and_agree(void) {
  uint8_t sent[PQC_MLKEM_SS_BYTES];
  CHECK_OK(pqc_mlkem_keygen(kSet, PQC_NO_OUT, PQC_OUT(ek), PQC_OUT(dk)));
  CHECK_OK(pqc_mlkem_encaps(kSet, PQC_IN(ek), PQC_OUT(ct), PQC_OUT(sent)));
  check_decaps(&(pqc_key_t){kPqcKeyExpanded, PQC_IN(dk)}, PQC_IN(ct), sent);

  CHECK_OK(pqc_mlkem_keygen_start(kSet));
  CHECK_OK(pqc_mlkem_keygen_finalize(PQC_OUT(seed), PQC_OUT(ek), PQC_NO_OUT));
  CHECK(!test_same(ek, dk + 768, sizeof(ek)));
  CHECK_OK(pqc_mlkem_encaps_start(kSet, PQC_IN(ek)));
  CHECK_OK(pqc_mlkem_encaps_finalize(PQC_OUT(ct), PQC_OUT(sent)));
  CHECK(!test_same(sent, ss, sizeof(ss)));
  CHECK_OK(pqc_mlkem_decaps_start(kSet, &(pqc_key_t){kPqcKeySeed, PQC_IN(seed)}, PQC_IN(ct)));
  CHECK_OK(pqc_mlkem_decaps_finalize(PQC_OUT(ss)));
  CHECK_BYTES(ss, sent);
}

static void buffers_may_be_unaligned(void) {
  uint8_t *odd_ct = dk + 1;
  uint8_t *odd_ss = seed + 3;
  test_mark(odd_ct + sizeof(ct), 4);
  test_mark(seed, sizeof(seed));
  CHECK_OK(pqc_mlkem_encaps_derand(kSet, PQC_IN(kKemEk), PQC_IN(kKemM),
                                   (pqc_out_t){odd_ct, sizeof(ct)}, (pqc_out_t){odd_ss, 32}));
  CHECK_BYTES(odd_ss, kKemSs);
  CHECK(test_marked(odd_ct + sizeof(ct), 4) && test_marked(seed, 3) && test_marked(odd_ss + 32, 4));
  check_decaps(&kSeed, (pqc_in_t){odd_ct, sizeof(ct)}, kKemSs);
}

static void a_sideloaded_key_must_be_there(void) {
  test_mark(ek, sizeof(ek));
  test_mark(ss, sizeof(ss));
  CHECK_STATUS(pqc_mlkem_keygen_sideload(kSet, PQC_OUT(ek)), kPqcErrNoSideloadKey);
  CHECK_STATUS(pqc_mlkem_decaps(kSet, &kPqcSideloadKey, PQC_IN(kKemSideloadCt), PQC_OUT(ss)),
               kPqcErrNoSideloadKey);
  CHECK(test_marked(ek, sizeof(ek)) && test_marked(ss, sizeof(ss)));
  soc_sideload(kShares);
  CHECK_OK(pqc_mlkem_keygen_sideload_start(kSet));
  CHECK_STATUS(pqc_mlkem_keygen_finalize(PQC_NO_OUT, PQC_OUT(ek), PQC_OUT(dk)), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_keygen_finalize(PQC_OUT(seed), PQC_OUT(ek), PQC_NO_OUT), kPqcErrArgument);
  CHECK_OK(pqc_mlkem_keygen_finalize(PQC_NO_OUT, PQC_OUT(ek), PQC_NO_OUT));
  CHECK_BYTES(ek, kKemSideloadEk);
  check_decaps(&kPqcSideloadKey, PQC_IN(kKemSideloadCt), kKemSideloadSs);
}

static void bad_arguments_never_reach_otbn(void) {
  const pqc_in_t short_ek = {kKemEk, sizeof(kKemEk) - 1};
  const pqc_out_t no_ss = {NULL, sizeof(ss)};
  uint32_t otbn_cycles = SOC->otbn_cycles;
  test_mark(ss, sizeof(ss));
  CHECK_STATUS(pqc_mlkem_keygen(5, PQC_OUT(seed), PQC_OUT(ek), PQC_OUT(dk)), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_keygen(kSet, PQC_NO_OUT, PQC_OUT(ek), PQC_NO_OUT), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_keygen(kSet, PQC_OUT(ss), PQC_OUT(ek), PQC_OUT(dk)), kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_keygen(kPqcMlkem768, PQC_OUT(seed), PQC_OUT(ek), PQC_NO_OUT),
               kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_keygen_derand_start(kSet, PQC_IN(kKemM)), kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_encaps(kSet, short_ek, PQC_OUT(ct), PQC_OUT(ss)), kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_encaps(kSet, PQC_IN(kKemEk), PQC_OUT(ek), PQC_OUT(ss)), kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_encaps(kSet, PQC_IN(kKemEk), PQC_OUT(ct), no_ss), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_encaps_derand_start(kSet, PQC_IN(kKemEk), PQC_NO_IN), kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_decaps(kSet, NULL, PQC_IN(ct), PQC_OUT(ss)), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_decaps(kSet, &(pqc_key_t){0}, PQC_IN(ct), PQC_OUT(ss)), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_decaps(kSet, &kSeed, PQC_IN(ek), PQC_OUT(ss)), kPqcErrLength);
  CHECK_STATUS(
      pqc_mlkem_decaps(kSet, &(pqc_key_t){kPqcKeySeed, PQC_IN(dk)}, PQC_IN(ct), PQC_OUT(ss)),
      kPqcErrLength);
  CHECK_STATUS(pqc_mlkem_check_private(kSet, PQC_IN(ek)), kPqcErrLength);
  CHECK(test_marked(ss, sizeof(ss)));
  CHECK_EQ(SOC->otbn_cycles, otbn_cycles);
  a_valid_call_works();
}

static void bad_keys_are_refused(void) {
  CHECK_OK(pqc_mlkem_keygen_derand(kSet, PQC_IN(kKemSeed), PQC_OUT(ek), PQC_OUT(dk)));
  CHECK_OK(pqc_mlkem_check_public(kSet, PQC_IN(ek)));
  CHECK_OK(pqc_mlkem_check_private(kSet, PQC_IN(dk)));
  ek[1] |= 0x0f;
  dk[sizeof(dk) - 64] ^= 1;
  test_mark(ct, sizeof(ct));
  test_mark(ss, sizeof(ss));
  CHECK_STATUS(pqc_mlkem_check_public(kSet, PQC_IN(ek)), kPqcErrKey);
  CHECK_STATUS(pqc_mlkem_check_private(kSet, PQC_IN(dk)), kPqcErrKey);
  CHECK_STATUS(pqc_mlkem_encaps(kSet, PQC_IN(ek), PQC_OUT(ct), PQC_OUT(ss)), kPqcErrKey);
  CHECK_STATUS(pqc_mlkem_decaps(kSet, &(pqc_key_t){kPqcKeyExpanded, PQC_IN(dk)}, PQC_IN(kKemCt),
                                PQC_OUT(ss)),
               kPqcErrKey);
  CHECK(test_marked(ct, sizeof(ct)) && test_marked(ss, sizeof(ss)));
  a_valid_call_works();
}

static void the_pairwise_test_tells_pairs_apart(void) {
  CHECK_OK(pqc_mlkem_check_pair(kSet, &kExpanded, PQC_IN(kKemEk), PQC_OUT(ct)));
  CHECK_STATUS(pqc_mlkem_check_pair(kSet, &kPqcSideloadKey, PQC_IN(kKemEk), PQC_OUT(ct)),
               kPqcErrKey);
}

static void bad_entropy_gives_no_output(void) {
  test_mark(seed, sizeof(seed));
  test_mark(ss, sizeof(ss));
  SOC->faults = kSocFaultRndRepeats;
  CHECK_STATUS(pqc_mlkem_keygen(kSet, PQC_OUT(seed), PQC_OUT(ek), PQC_NO_OUT), kPqcErrEntropy);
  SOC->faults = kSocFaultRndNotFips;
  CHECK_STATUS(pqc_mlkem_encaps(kSet, PQC_IN(kKemEk), PQC_OUT(ct), PQC_OUT(ss)), kPqcErrEntropy);
  CHECK(test_marked(seed, sizeof(seed)) && test_marked(ss, sizeof(ss)));
  SOC->faults = 0;
  CHECK_OK(pqc_mlkem_check_pair(kSet, &kExpanded, PQC_IN(kKemEk), PQC_OUT(ct)));
}

static void every_form_of_private_key_gives_its_public_key(void) {
  static SOC_UNCLEARED uint8_t stored[sizeof(kKemDk)];
  static SOC_UNCLEARED uint8_t derived[sizeof(kKemEk)];
  const pqc_key_t keys[] = {{kPqcKeyExpanded, PQC_IN(stored)}, {kPqcKeySeed, PQC_IN(kKemSeed)}};
  __builtin_memcpy(stored, kKemDk, sizeof(stored));
  for (size_t i = 0; i < ARRAYSIZE(keys); ++i) {
    test_mark(derived, sizeof(derived));
    CHECK_OK(pqc_mlkem_public_key(kPqcMlkem512, &keys[i], PQC_OUT(derived)));
    CHECK_BYTES(derived, kKemEk);
  }
  soc_sideload(kShares);
  CHECK_OK(pqc_mlkem_public_key(kPqcMlkem512, &kPqcSideloadKey, PQC_OUT(derived)));
  CHECK_BYTES(derived, kKemSideloadEk);
  SOC->key_valid = false;
  stored[1000] ^= 1;
  CHECK_STATUS(pqc_mlkem_public_key(kPqcMlkem512, &keys[0], PQC_OUT(derived)), kPqcErrKey);
  CHECK_STATUS(pqc_mlkem_public_key(kPqcMlkem768, &keys[1], PQC_OUT(derived)), kPqcErrLength);
}

int main(void) {
  RUN(blocking_calls_give_the_known_answers);
  RUN(fresh_keys_and_secrets_differ_and_agree);
  RUN(buffers_may_be_unaligned);
  RUN(a_sideloaded_key_must_be_there);
  RUN(bad_arguments_never_reach_otbn);
  RUN(bad_keys_are_refused);
  RUN(the_pairwise_test_tells_pairs_apart);
  RUN(bad_entropy_gives_no_output);
  RUN(every_form_of_private_key_gives_its_public_key);
  return 0;
}
