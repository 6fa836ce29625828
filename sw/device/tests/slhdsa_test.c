// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// All of SLH-DSA that is quick. slhdsa_signing_test.c makes whole signatures.

#include "sw/device/lib/pqc/slhdsa.h"

#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/slhdsa_answers.h"
#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(slhdsa, status);
OTBN_DECLARE_SYMBOL_ADDR(slhdsa, request);
OTBN_DECLARE_SYMBOL_ADDR(slhdsa, part_len);
OTBN_DECLARE_SYMBOL_ADDR(slhdsa, root);
OTBN_DECLARE_SYMBOL_ADDR(slhdsa, sig);
OTBN_DECLARE_SYMBOL_ADDR(slhdsa, sk);

enum { kN = 16 };

static const pqc_slhdsa_set_t kSmall = kPqcSlhdsaShake128s;
static const pqc_slhdsa_set_t kFast = kPqcSlhdsaShake128f;
static const pqc_key_t kExpanded = {kPqcKeyExpanded, PQC_IN(kSlh128fSk)};
static const pqc_key_t kSeed = {kPqcKeySeed, {kSlh128fSk, 3 * kN}};
static const pqc_slhdsa_message_t kEmpty = {0};
static const pqc_slhdsa_message_t kShort = {.bytes = PQC_IN(kShortMessage)};
static const pqc_slhdsa_message_t kLong = {.bytes = PQC_IN(kMessage), .context = PQC_IN(kContext)};
static const pqc_slhdsa_message_t kDigest = {PQC_IN(kDsaDigest), {kContext, 3}, kPqcSlhdsaSha2_256};

static SOC_UNCLEARED uint8_t pk[PQC_SLHDSA_PK_BYTES(kPqcSlhdsaShake128f)];
static SOC_UNCLEARED uint8_t sk[PQC_SLHDSA_SK_BYTES(kPqcSlhdsaShake128f)];
static SOC_UNCLEARED uint8_t sig[PQC_SLHDSA_SIG_BYTES(kPqcSlhdsaShake128f)];

/** Verifies, and checks that the status and the boolean agree. */
static pqc_status_t verify(pqc_slhdsa_set_t set, pqc_in_t key, const pqc_slhdsa_message_t *message,
                           pqc_in_t signature) {
  hardened_bool_t valid = kHardenedBoolTrue;
  pqc_status_t status = pqc_slhdsa_verify(set, key, message, signature, &valid);
  CHECK_EQ(valid, status == kPqcOk ? kHardenedBoolTrue : kHardenedBoolFalse);
  return status;
}

static pqc_status_t verify_digest(void) {
  return verify(kSmall, PQC_IN(kSlh128sPk), &kDigest, PQC_IN(kSlh128sPrehashSig));
}

static bool dmem_has_no_private_key(void) {
  uint32_t words[2 * kN / 4];
  CHECK(status_ok(otbn_dmem_read(ARRAYSIZE(words), OTBN_ADDR_T_INIT(slhdsa, sk), words)));
  return test_zeroed(words, sizeof(words));
}

static void keys_come_from_a_seed_and_are_checked(void) {
  CHECK_OK(pqc_slhdsa_keygen_derand_start(kFast, kSeed.bytes));
  CHECK_OK(pqc_slhdsa_keygen_finalize(PQC_OUT(pk), PQC_OUT(sk)));
  CHECK_BYTES(pk, kSlh128fPk);
  CHECK_BYTES(sk, kSlh128fSk);
  CHECK(dmem_has_no_private_key());
  sk[0] ^= 1;
  test_mark(pk, sizeof(pk));
  const pqc_key_t damaged = {kPqcKeyExpanded, PQC_IN(sk)};
  CHECK_STATUS(pqc_slhdsa_public_key(kFast, &damaged, PQC_OUT(pk)), kPqcErrKey);
  CHECK(test_marked(pk, sizeof(pk)));
}

static void a_fresh_pair_passes_the_pairwise_test(void) {
  CHECK_OK(pqc_slhdsa_keygen_start(kFast));
  CHECK_STATUS(pqc_slhdsa_keygen_finalize(PQC_OUT(pk), PQC_NO_OUT), kPqcErrArgument);
  CHECK_STATUS(pqc_slhdsa_sign_finalize(PQC_OUT(sig)), kPqcErrSequence);
  CHECK_OK(pqc_slhdsa_keygen_finalize(PQC_OUT(pk), PQC_OUT(sk)));
  CHECK(dmem_has_no_private_key());
  CHECK_OK(pqc_slhdsa_check_pair(kFast, &(pqc_key_t){kPqcKeyExpanded, PQC_IN(sk)}, PQC_IN(pk)));
}

static void a_sideloaded_key_has_its_known_public_key(void) {
  CHECK_STATUS(pqc_slhdsa_keygen_sideload(kFast, PQC_OUT(pk)), kPqcErrNoSideloadKey);
  soc_sideload(kShares);
  CHECK_OK(pqc_slhdsa_public_key(kFast, &kPqcSideloadKey, PQC_OUT(pk)));
  CHECK_BYTES(pk, kSlhSideloadPk);
  test_mark(pk, sizeof(pk));
  CHECK_OK(pqc_slhdsa_keygen_sideload_start(kFast));
  CHECK_OK(pqc_slhdsa_keygen_finalize(PQC_OUT(pk), PQC_NO_OUT));
  CHECK_BYTES(pk, kSlhSideloadPk);
}

static void the_larger_sets_verify(void) {
  CHECK_OK(verify(kPqcSlhdsaShake192f, PQC_IN(kSlh192fPk), &kShort, PQC_IN(kSlh192fShortSig)));
  CHECK_OK(verify(kPqcSlhdsaShake256f, PQC_IN(kSlh256fPk), &kShort, PQC_IN(kSlh256fShortSig)));
}

static void a_message_and_a_signature_may_arrive_in_any_pieces(void) {
  static const size_t kMessageCuts[] = {5, 5, 6, 1029, sizeof(kMessage)};
  // The first two parts after R end at 2928 and 3632.
  static const size_t kCuts[] = {kN, kN, 17, 22, 2927, 2929, 3632, 7855};
  const pqc_in_t last_byte = {kSlh128sLongSig + 7855, 1};
  const pqc_slhdsa_message_t first = {{kMessage, 5}, PQC_IN(kContext), kPqcSlhdsaPure};
  hardened_bool_t valid;
  CHECK_OK(
      pqc_slhdsa_verify_init(kSmall, PQC_IN(kSlh128sPk), &first, (pqc_in_t){kSlh128sLongSig, kN}));
  for (size_t i = 1; i < ARRAYSIZE(kMessageCuts); ++i) {
    size_t from = kMessageCuts[i - 1];
    CHECK_OK(pqc_slhdsa_update((pqc_in_t){kMessage + from, kMessageCuts[i] - from}));
  }
  CHECK_STATUS(pqc_slhdsa_sign_rewind(), kPqcErrSequence);
  CHECK_STATUS(pqc_slhdsa_verify_write(PQC_IN(kSlh128sLongSig)), kPqcErrLength);
  CHECK_STATUS(pqc_slhdsa_verify_write((pqc_in_t){NULL, 1}), kPqcErrArgument);
  for (size_t i = 1; i < ARRAYSIZE(kCuts); ++i) {
    size_t from = kCuts[i - 1];
    CHECK_OK(pqc_slhdsa_verify_write((pqc_in_t){kSlh128sLongSig + from, kCuts[i] - from}));
    CHECK_STATUS(pqc_slhdsa_update(PQC_IN(kShortMessage)), kPqcErrSequence);
  }
  CHECK_STATUS(pqc_slhdsa_verify_final(&valid), kPqcErrLength);
  CHECK_EQ(valid, kHardenedBoolFalse);
  CHECK_OK(pqc_slhdsa_verify_write(last_byte));
  CHECK_STATUS(pqc_slhdsa_verify_write(last_byte), kPqcErrLength);
  CHECK_OK(pqc_slhdsa_verify_final(&valid));
  CHECK_EQ(valid, kHardenedBoolTrue);
  CHECK_STATUS(pqc_slhdsa_verify_final(&valid), kPqcErrSequence);
  CHECK_EQ(valid, kHardenedBoolFalse);
}

static void feeding_leaves_the_processor_free(void) {
  const pqc_slhdsa_message_t first = {.context = PQC_IN(kContext)};
  pqc_in_t message = PQC_IN(kMessage);
  pqc_in_t signature = {kSlh128sLongSig + kN, sizeof(kSlh128sLongSig) - kN};
  CHECK_OK(
      pqc_slhdsa_verify_init(kSmall, PQC_IN(kSlh128sPk), &first, (pqc_in_t){kSlh128sLongSig, kN}));
  while (message.len > 0) {
    CHECK_OK(pqc_slhdsa_feed(&message));
  }
  unsigned idle_calls = 0;
  while (signature.len > 0) {
    size_t before = signature.len;
    CHECK_OK(pqc_slhdsa_verify_feed(&signature));
    idle_calls += signature.len == before;
  }
  CHECK(idle_calls > 50);
  hardened_bool_t valid;
  CHECK_OK(pqc_slhdsa_verify_final(&valid));
  CHECK_EQ(valid, kHardenedBoolTrue);
}

static void a_digest_is_whole_but_its_signature_may_be_in_pieces(void) {
  const uint8_t *signature = kSlh128sPrehashSig;
  hardened_bool_t valid;
  CHECK_OK(pqc_slhdsa_verify_init(kSmall, PQC_IN(kSlh128sPk), &kDigest, (pqc_in_t){signature, kN}));
  CHECK_STATUS(pqc_slhdsa_update(PQC_IN(kShortMessage)), kPqcErrSequence);
  CHECK_OK(pqc_slhdsa_verify_write((pqc_in_t){signature + kN, sizeof(kSlh128sPrehashSig) - kN}));
  CHECK_OK(pqc_slhdsa_verify_final(&valid));
}

static void a_glitch_cannot_make_a_signature_valid(void) {
  // The first read of the status word passes for success, and the root is then not the key's.
  test_glitch_read(ON_THE_BUS(slhdsa, status), kHardenedBoolTrue ^ kHardenedBoolFalse);
  CHECK_STATUS(verify(kSmall, PQC_IN(kSlh128sPk), &kShort, PQC_IN(kSlh128sLongSig)), kPqcErrFault);
  test_glitch_read(ON_THE_BUS(slhdsa, root) + kN - 4, 1);
  CHECK_STATUS(verify_digest(), kPqcErrFault);
}

static void a_pause_that_makes_no_sense_is_a_fault(void) {
  test_glitch_read(ON_THE_BUS(slhdsa, request), 1);
  CHECK_STATUS(verify_digest(), kPqcErrFault);
  test_glitch_read(ON_THE_BUS(slhdsa, part_len), 1 << 13);
  CHECK_STATUS(verify_digest(), kPqcErrFault);
}

static void checked_transfers_catch_a_damaged_part(void) {
  pqc_set_checked_transfers(true);
  test_glitch_write(ON_THE_BUS(slhdsa, sig) + 64, 1);
  CHECK_STATUS(verify_digest(), kPqcErrTransfer);
  pqc_set_checked_transfers(false);
}

/** Reads as far as `len`, compares that with a known signature, and gives up. */
static void check_the_start_of_the_signature(const uint8_t *expected, size_t len) {
  for (size_t done = 0, got; done < len; done += got) {
    CHECK_OK(pqc_slhdsa_sign_read((pqc_out_t){sig + done, size_min(len - done, 1001)}, &got));
    CHECK(got > 0);
  }
  CHECK(test_same(sig, expected, len));
  CHECK_STATUS(pqc_slhdsa_update(PQC_IN(kShortMessage)), kPqcErrSequence);
  CHECK_STATUS(pqc_slhdsa_sign_finalize(PQC_OUT(sig)), kPqcErrLength);
  CHECK_OK(pqc_abort());
  CHECK_STATUS(pqc_slhdsa_sign_finalize(PQC_OUT(sig)), kPqcErrSequence);
}

// A signature begins with R, which depends on the key, the message and the randomness. An abort
// within it is quick, because OTBN has not begun the trees.
static void each_way_to_sign_gives_its_known_randomizer(void) {
  CHECK_OK(pqc_slhdsa_sign_derand_start(kFast, kPqcSlhdsaOnce, &kExpanded, &kShort, PQC_NO_IN));
  check_the_start_of_the_signature(kSlh128fShortSig, kN - 1);
  CHECK_OK(pqc_slhdsa_sign_derand_start(kFast, kPqcSlhdsaTwice, &kExpanded, &kLong,
                                        PQC_IN(kSlh128fRnd)));
  check_the_start_of_the_signature(kSlh128fLongSig, kN - 1);

  size_t len;
  CHECK_OK(pqc_slhdsa_sign_start(kFast, kPqcSlhdsaOnce, &kExpanded, &kShort));
  CHECK_OK(pqc_slhdsa_sign_read((pqc_out_t){sig, kN - 1}, &len));
  CHECK(len == kN - 1 && !test_same(sig, kSlh128fShortSig, len));
  CHECK_OK(pqc_abort());
}

static void a_message_in_pieces_is_given_twice(void) {
  const pqc_slhdsa_message_t first = {{kMessage, 7}, PQC_IN(kContext), kPqcSlhdsaPure};
  size_t len;
  CHECK_OK(
      pqc_slhdsa_sign_derand_init(kFast, kPqcSlhdsaOnce, &kExpanded, &first, PQC_IN(kSlh128fRnd)));
  CHECK_OK(pqc_slhdsa_update((pqc_in_t){kMessage + 7, sizeof(kMessage) - 7}));
  CHECK_STATUS(pqc_slhdsa_sign_read(PQC_OUT(sig), &len), kPqcErrSequence);
  CHECK_STATUS(pqc_slhdsa_sign_final(PQC_OUT(sig)), kPqcErrSequence);
  CHECK_STATUS(pqc_slhdsa_verify_write(PQC_NO_IN), kPqcErrSequence);
  CHECK_OK(pqc_slhdsa_sign_rewind());
  CHECK_STATUS(pqc_slhdsa_sign_rewind(), kPqcErrSequence);
  CHECK_OK(pqc_slhdsa_update(PQC_IN(kMessage)));
  CHECK_STATUS(pqc_slhdsa_sign_read(PQC_OUT(sig), NULL), kPqcErrArgument);
  check_the_start_of_the_signature(kSlh128fLongSig, 3700);
}

static void a_message_that_changes_gets_no_signature(void) {
  test_mark(sig, 2 * kN);
  CHECK_OK(pqc_slhdsa_sign_init(kFast, kPqcSlhdsaOnce, &kExpanded, &kShort));
  CHECK_OK(pqc_slhdsa_sign_rewind());
  CHECK_OK(pqc_slhdsa_update((pqc_in_t){kShortMessage, sizeof(kShortMessage) - 1}));
  CHECK_STATUS(pqc_slhdsa_sign_final(PQC_OUT(sig)), kPqcErrMessageChanged);
  CHECK(test_marked(sig, 2 * kN));
  CHECK(dmem_has_no_private_key());
}

static void a_signature_that_fails_half_way_is_zeroed(void) {
  size_t len;
  test_mark(sig, 2 * kN);
  CHECK_OK(pqc_slhdsa_sign_start(kFast, kPqcSlhdsaOnce, &kExpanded, &kShort));
  CHECK_OK(pqc_slhdsa_sign_read((pqc_out_t){sig, 4}, &len));
  test_glitch_read(ON_THE_BUS(slhdsa, request), 1);
  CHECK_STATUS(pqc_slhdsa_sign_finalize((pqc_out_t){sig + 4, sizeof(sig) - 4}), kPqcErrFault);
  CHECK(test_zeroed(sig + 4, kN - 4));
}

static void bad_arguments_are_refused(void) {
  const pqc_in_t key = PQC_IN(kSlh128sPk), signature = PQC_IN(kSlh128sLongSig);
  const pqc_out_t out = PQC_OUT(sig);
  // 20 and 25 are SHA2 sets.
  static const pqc_slhdsa_set_t kUnknown[] = {0, 20, 25, 32, 26 + 256};
  for (size_t i = 0; i < ARRAYSIZE(kUnknown); ++i) {
    pqc_slhdsa_set_t set = kUnknown[i];
    CHECK_STATUS(pqc_slhdsa_keygen(set, PQC_OUT(pk), PQC_OUT(sk)), kPqcErrArgument);
    CHECK_STATUS(pqc_slhdsa_sign_init(set, kPqcSlhdsaOnce, &kSeed, &kEmpty), kPqcErrArgument);
    CHECK_STATUS(verify(set, key, &kEmpty, signature), kPqcErrArgument);
    CHECK_STATUS(pqc_slhdsa_check_pair(set, &kSeed, key), kPqcErrArgument);
  }
  CHECK_STATUS(pqc_slhdsa_sign(kFast, 0, &kSeed, &kEmpty, out), kPqcErrArgument);
  CHECK_STATUS(pqc_slhdsa_sign(kFast, kPqcSlhdsaOnce, NULL, &kEmpty, out), kPqcErrArgument);
  CHECK_STATUS(pqc_slhdsa_sign(kFast, kPqcSlhdsaOnce, &kSeed, NULL, out), kPqcErrArgument);
  CHECK_STATUS(pqc_slhdsa_sign(kSmall, kPqcSlhdsaOnce, &kSeed, &kEmpty, out), kPqcErrLength);
  CHECK_STATUS(pqc_slhdsa_sign_derand(kFast, kPqcSlhdsaOnce, &kSeed, &kEmpty, key, out),
               kPqcErrLength);
  CHECK_STATUS(pqc_slhdsa_public_key(kFast, &(pqc_key_t){0}, PQC_OUT(pk)), kPqcErrArgument);
  CHECK_STATUS(pqc_slhdsa_check_private(kFast, kSeed.bytes), kPqcErrLength);

  CHECK_STATUS(verify(kSmall, key, &kLong, (pqc_in_t){signature.data, signature.len - 1}),
               kPqcErrLength);
  CHECK_STATUS(verify(kSmall, key, &kLong, (pqc_in_t){signature.data, signature.len + 1}),
               kPqcErrLength);
  CHECK_STATUS(verify(kSmall, PQC_IN(kSlh192fPk), &kLong, signature), kPqcErrLength);
  CHECK_STATUS(pqc_slhdsa_verify_init(kSmall, key, &kLong, signature), kPqcErrLength);
  CHECK_STATUS(verify(kSmall, key, &(pqc_slhdsa_message_t){.context = {kMessage, 256}}, signature),
               kPqcErrContext);
  // This is ML-DSA's mu, which SLH-DSA does not have.
  const pqc_slhdsa_message_t mu = {.bytes = {kMessage, 64}, .form = 0x100};
  CHECK_STATUS(verify(kSmall, key, &mu, signature), kPqcErrArgument);
}

static void the_self_test_passes_unless_a_bit_is_wrong(void) {
  test_glitch_write(ON_THE_BUS(slhdsa, sig) + 64, 1);
  CHECK_STATUS(pqc_slhdsa_self_test(), kPqcErrFault);
  CHECK_OK(pqc_slhdsa_verify_self_test());
}

int main(void) {
  RUN(keys_come_from_a_seed_and_are_checked);
  RUN(a_fresh_pair_passes_the_pairwise_test);
  RUN(a_sideloaded_key_has_its_known_public_key);
  RUN(a_message_and_a_signature_may_arrive_in_any_pieces);
  RUN(feeding_leaves_the_processor_free);
  RUN(a_digest_is_whole_but_its_signature_may_be_in_pieces);
  RUN(a_glitch_cannot_make_a_signature_valid);
  RUN(a_pause_that_makes_no_sense_is_a_fault);
  RUN(checked_transfers_catch_a_damaged_part);
  RUN(each_way_to_sign_gives_its_known_randomizer);
  RUN(a_message_in_pieces_is_given_twice);
  RUN(a_message_that_changes_gets_no_signature);
  RUN(a_signature_that_fails_half_way_is_zeroed);
  RUN(bad_arguments_are_refused);
  RUN(the_self_test_passes_unless_a_bit_is_wrong);
  RUN(the_larger_sets_verify);
  return 0;
}
