// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/mldsa.h"

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"
#include "sw/device/lib/pqc/abi.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(mldsa, status);
OTBN_DECLARE_SYMBOL_ADDR(mldsa, sig);
OTBN_DECLARE_SYMBOL_ADDR(mldsa, c_tilde);
OTBN_DECLARE_SYMBOL_ADDR(mldsa, msg);

static const pqc_mldsa_set_t kSet = kPqcMldsa44;
static const pqc_key_t kExpanded = {kPqcKeyExpanded, PQC_IN(kDsaSk)};
static const pqc_key_t kSeed = {kPqcKeySeed, PQC_IN(kDsaSeed)};
static const pqc_mldsa_message_t kShort = {.bytes = PQC_IN(kShortMessage)};
static const pqc_mldsa_message_t kLong = {.bytes = PQC_IN(kMessage), .context = PQC_IN(kContext)};

static SOC_UNCLEARED uint8_t seed[PQC_MLDSA_SEED_BYTES];
static SOC_UNCLEARED uint8_t pk[PQC_MLDSA_PK_BYTES(kPqcMldsa44)];
static SOC_UNCLEARED uint8_t sk[PQC_MLDSA_SK_BYTES(kPqcMldsa44)];
static SOC_UNCLEARED uint8_t sig[PQC_MLDSA_SIG_BYTES(kPqcMldsa44)];

/** Verifies under kDsaPk, and checks that the status and the boolean agree. */
static pqc_status_t verify(const pqc_mldsa_message_t *message, pqc_in_t signature) {
  hardened_bool_t valid = kHardenedBoolTrue;
  pqc_status_t status = pqc_mldsa_verify(kSet, PQC_IN(kDsaPk), message, signature, &valid);
  CHECK_EQ(valid, status == kPqcOk ? kHardenedBoolTrue : kHardenedBoolFalse);
  return status;
}

static void a_valid_call_works(void) { CHECK_OK(verify(&kShort, PQC_IN(kDsaShortSig))); }

static void keys_come_from_a_seed_and_are_checked(void) {
  CHECK_OK(pqc_mldsa_keygen_derand(kSet, PQC_IN(kDsaSeed), PQC_OUT(pk), PQC_OUT(sk)));
  CHECK_BYTES(pk, kDsaPk);
  CHECK_BYTES(sk, kDsaSk);
  CHECK_OK(pqc_mldsa_check_private(kSet, PQC_IN(sk)));
  sk[sizeof(sk) - 1] ^= 1;
  CHECK_STATUS(pqc_mldsa_check_private(kSet, PQC_IN(sk)), kPqcErrKey);
}

static void every_form_of_private_key_gives_its_public_key(void) {
  const pqc_key_t *keys[] = {&kExpanded, &kSeed};
  for (size_t i = 0; i < ARRAYSIZE(keys); ++i) {
    test_mark(pk, sizeof(pk));
    CHECK_OK(pqc_mldsa_public_key(kSet, keys[i], PQC_OUT(pk)));
    CHECK_BYTES(pk, kDsaPk);
    CHECK_STATUS(pqc_mldsa_public_key(kSet, keys[i], PQC_OUT(sig)), kPqcErrLength);
  }
  soc_sideload(kShares);
  CHECK_OK(pqc_mldsa_public_key(kSet, &kPqcSideloadKey, PQC_OUT(pk)));
  CHECK_BYTES(pk, kDsaSideloadPk);
  SOC->key_valid = false;

  __builtin_memcpy(sk, kDsaSk, sizeof(sk));
  sk[200] ^= 1;
  test_mark(pk, sizeof(pk));
  CHECK_STATUS(pqc_mldsa_public_key(kSet, &(pqc_key_t){kPqcKeyExpanded, PQC_IN(sk)}, PQC_OUT(pk)),
               kPqcErrKey);
  CHECK_STATUS(pqc_mldsa_public_key(kSet, NULL, PQC_OUT(pk)), kPqcErrArgument);
  CHECK_STATUS(pqc_mldsa_public_key(kSet, &(pqc_key_t){0}, PQC_OUT(pk)), kPqcErrArgument);
  CHECK_STATUS(pqc_mldsa_public_key(5, &kExpanded, PQC_OUT(pk)), kPqcErrArgument);
  CHECK(test_marked(pk, sizeof(pk)));
}

static void nothing_of_a_verification_stays_in_dmem(void) {
  uint32_t first = OTBN_ADDR_T_INIT(mldsa, sig);
  uint32_t end = OTBN_ADDR_T_INIT(mldsa, msg) + ABI_MSG_CHUNK;
  CHECK_OK(pqc_mldsa_load());
  uint32_t seal = OTBN_REG(LOAD_CHECKSUM);
  mmio_region_fill32(OTBN_DMEM, first, 0, (end - first) / 4);
  OTBN_REG(LOAD_CHECKSUM) = seal;
  CHECK_OK(verify(&kLong, PQC_IN(kDsaLongSig)));
  for (uint32_t addr = first; addr < end; addr += 4) {
    if (OTBN_DMEM_WORD(addr) != 0) {
      CHECK_EQ(addr, end);
    }
  }
}

static void a_fresh_pair_passes_the_pairwise_test_and_a_false_one_fails(void) {
  const pqc_key_t key = {kPqcKeySeed, PQC_IN(seed)};
  CHECK_OK(pqc_mldsa_keygen_start(kSet));
  CHECK_OK(pqc_mldsa_keygen_finalize(PQC_OUT(seed), PQC_OUT(pk), PQC_NO_OUT));
  CHECK_OK(pqc_mldsa_check_pair(kSet, &key, PQC_IN(pk), PQC_OUT(sig)));
  CHECK_STATUS(pqc_mldsa_check_pair(kSet, &kExpanded, PQC_IN(pk), PQC_OUT(sig)), kPqcErrKey);
}

static void each_form_of_message_gives_its_known_signature(void) {
  const pqc_mldsa_message_t mu = {.bytes = PQC_IN(kDsaMu), .form = kPqcMldsaMu};
  const pqc_mldsa_message_t digest = {PQC_IN(kDsaDigest), {kContext, 3}, kPqcMldsaSha2_256};
  CHECK_OK(pqc_mldsa_sign_derand(kSet, &kExpanded, &kLong, PQC_IN(kDsaLongRnd), PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaLongSig);
  CHECK_OK(pqc_mldsa_sign_derand_start(kSet, &kSeed, &mu, PQC_IN(kDsaShortRnd)));
  CHECK_OK(pqc_mldsa_sign_finalize(PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaShortSig);
  CHECK_OK(pqc_mldsa_sign_verified_derand(kSet, &kExpanded, PQC_IN(kDsaPk), &digest,
                                          PQC_IN(kDsaPrehashRnd), PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaPrehashSig);
}

static void a_message_may_arrive_in_any_pieces(void) {
  static const size_t kCuts[] = {5, 5, 6, 8, 15, 1029, 1030, sizeof(kMessage)};
  const pqc_mldsa_message_t first = {{kMessage, kCuts[0]}, PQC_IN(kContext), kPqcMldsaPure};
  hardened_bool_t valid;
  CHECK_OK(pqc_mldsa_verify_init(kSet, PQC_IN(kDsaPk), &first, PQC_IN(kDsaLongSig)));
  for (size_t i = 1; i < ARRAYSIZE(kCuts); ++i) {
    CHECK_OK(pqc_mldsa_update((pqc_in_t){kMessage + kCuts[i - 1], kCuts[i] - kCuts[i - 1]}));
  }
  CHECK_STATUS(pqc_mldsa_update((pqc_in_t){NULL, 1}), kPqcErrArgument);
  CHECK_STATUS(pqc_mldsa_sign_final(PQC_OUT(sig)), kPqcErrSequence);
  CHECK_STATUS(pqc_mldsa_verify_finalize(&valid), kPqcErrSequence);
  CHECK_OK(pqc_mldsa_verify_final(&valid));
  CHECK_EQ(valid, kHardenedBoolTrue);
  CHECK_STATUS(pqc_mldsa_verify_final(&valid), kPqcErrSequence);
  CHECK_EQ(valid, kHardenedBoolFalse);
}

static void failures_at_the_start_of_a_stream_end_it(void) {
  const pqc_mldsa_message_t empty = {0};
  CHECK_STATUS(pqc_mldsa_sign_init(kSet, &kPqcSideloadKey, &empty), kPqcErrNoSideloadKey);
  CHECK_STATUS(pqc_mldsa_update(PQC_IN(kMessage)), kPqcErrSequence);
  soc_sideload(kShares);
  test_mark(sig, sizeof(sig));
  SOC->faults = kSocFaultRndNotFips;
  CHECK_STATUS(pqc_mldsa_sign(kSet, &kPqcSideloadKey, &kLong, PQC_OUT(sig)), kPqcErrEntropy);
  SOC->faults = 0;
  CHECK(test_marked(sig, sizeof(sig)));
}

static void a_sideloaded_key_signs_a_stream_after_an_aborted_one(void) {
  const pqc_mldsa_message_t empty = {0};
  CHECK_OK(pqc_mldsa_sign_init(kSet, &kPqcSideloadKey, &kShort));
  CHECK_OK(pqc_abort());
  CHECK_STATUS(pqc_mldsa_sign_final(PQC_OUT(sig)), kPqcErrSequence);
  CHECK_OK(pqc_mldsa_keygen_sideload(kSet, PQC_OUT(pk)));
  CHECK_BYTES(pk, kDsaSideloadPk);
  CHECK_OK(pqc_mldsa_sign_derand_init(kSet, &kPqcSideloadKey, &empty, PQC_IN(kDsaSideloadRnd)));
  CHECK_OK(pqc_mldsa_update(PQC_IN(kMessage)));
  CHECK_STATUS(pqc_mldsa_sign_final(PQC_OUT(pk)), kPqcErrLength);
  CHECK_OK(pqc_mldsa_sign_final(PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaSideloadSig);
}

static void bad_messages_and_lengths_are_refused(void) {
  const struct {
    pqc_mldsa_message_t message;
    pqc_status_t status;
  } kCases[] = {
      {{.context = {kMessage, 256}}, kPqcErrContext},
      {{.context = {NULL, 1}}, kPqcErrArgument},
      {{.bytes = {NULL, 1}}, kPqcErrArgument},
      {{.form = 13}, kPqcErrArgument},
      {{.form = -1}, kPqcErrArgument},
      {{.bytes = PQC_IN(kDsaDigest), .form = kPqcMldsaMu}, kPqcErrLength},
      {{PQC_IN(kDsaMu), {kContext, 1}, kPqcMldsaMu}, kPqcErrArgument},
      {{.bytes = PQC_IN(kMessage), .form = kPqcMldsaMu}, kPqcErrLength},
      {{.bytes = PQC_IN(kDsaDigest), .form = kPqcMldsaSha2_384}, kPqcErrLength},
  };
  uint32_t otbn_cycles = SOC->otbn_cycles;
  test_mark(sig, sizeof(sig));
  for (size_t i = 0; i < ARRAYSIZE(kCases); ++i) {
    CHECK_STATUS(pqc_mldsa_sign(kSet, &kSeed, &kCases[i].message, PQC_OUT(sig)), kCases[i].status);
    CHECK_STATUS(verify(&kCases[i].message, PQC_IN(kDsaShortSig)), kCases[i].status);
  }
  CHECK_STATUS(pqc_mldsa_sign(kSet, &kSeed, NULL, PQC_OUT(sig)), kPqcErrArgument);
  CHECK_STATUS(pqc_mldsa_sign(kPqcMldsa65, &kSeed, &kShort, PQC_OUT(sig)), kPqcErrLength);
  CHECK_STATUS(pqc_mldsa_sign_derand(kSet, &kSeed, &kShort, PQC_NO_IN, PQC_OUT(sig)),
               kPqcErrLength);
  CHECK_STATUS(pqc_mldsa_sign_init(kSet, &kSeed, &(pqc_mldsa_message_t){.form = kPqcMldsaMu}),
               kPqcErrArgument);
  CHECK_STATUS(verify(&kShort, (pqc_in_t){kDsaShortSig, sizeof(sig) - 1}), kPqcErrLength);
  CHECK_STATUS(pqc_mldsa_verify(kSet, PQC_IN(pk), &kShort, PQC_IN(sig), NULL), kPqcErrArgument);
  CHECK(test_marked(sig, sizeof(sig)));
  CHECK_EQ(SOC->otbn_cycles, otbn_cycles);
  a_valid_call_works();
}

// OTBN has its own table of the lengths, and to be refused there would give kPqcErrFault.
static void each_digest_has_its_length(void) {
  for (size_t i = 0; i < sizeof(kPrehashLengths); ++i) {
    pqc_mldsa_message_t digest = {.bytes = {kMessage, kPrehashLengths[i]}, .form = i + 1};
    CHECK_STATUS(verify(&digest, PQC_IN(kDsaShortSig)), kPqcErrSignature);
    ++digest.bytes.len;
    CHECK_STATUS(pqc_mldsa_sign_start(kSet, &kSeed, &digest), kPqcErrLength);
  }
}

/** Verifies an invalid signature, and turns OTBN's status word into STATUS_OK. */
static void check_forged_status_fails(const pqc_mldsa_message_t *message, pqc_in_t signature) {
  hardened_bool_t valid;
  CHECK_OK(pqc_mldsa_verify_start(kSet, PQC_IN(kDsaPk), message, signature));
  test_await_otbn(OTBN_STATUS_STATUS_VALUE_IDLE);
  uint32_t seal = OTBN_REG(LOAD_CHECKSUM);
  CHECK_EQ(mmio_region_read32(OTBN_DMEM, OTBN_ADDR_T_INIT(mldsa, status)),
           ABI_STATUS_BAD_SIGNATURE);
  mmio_region_write32(OTBN_DMEM, OTBN_ADDR_T_INIT(mldsa, status), ABI_STATUS_OK);
  OTBN_REG(LOAD_CHECKSUM) = seal;
  CHECK_STATUS(pqc_mldsa_verify_finalize(&valid), kPqcErrFault);
  CHECK_EQ(valid, kHardenedBoolFalse);
}

static void one_glitch_does_not_make_a_signature_valid(void) {
  CHECK_STATUS(verify(&kLong, PQC_IN(kDsaShortSig)), kPqcErrSignature);
  check_forged_status_fails(&kLong, PQC_IN(kDsaShortSig));
  // A signature that has the hash of the last valid one, but a malformed hint.
  a_valid_call_works();
  __builtin_memcpy(sig, kDsaShortSig, sizeof(sig));
  sig[sizeof(sig) - 5] = 1;
  check_forged_status_fails(&kShort, PQC_IN(sig));
  // Zeros throughout: z is out of range, and the hash equals erased memory.
  memory_erase(sig, sizeof(sig));
  check_forged_status_fails(&kShort, PQC_IN(sig));

  test_glitch_read(ON_THE_BUS(mldsa, c_tilde) + 28, 1u << 31);
  CHECK_STATUS(verify(&kShort, PQC_IN(kDsaShortSig)), kPqcErrFault);
}

static void verified_signing_withholds_a_faulty_signature(void) {
  test_glitch_read(ON_THE_BUS(mldsa, sig) + 100, 1);
  CHECK_STATUS(pqc_mldsa_sign_verified_derand(kSet, &kExpanded, PQC_IN(kDsaPk), &kShort,
                                              PQC_IN(kDsaShortRnd), PQC_OUT(sig)),
               kPqcErrFault);
  CHECK(test_zeroed(sig, sizeof(sig)));
  mmio_region_memcpy_from_mmio32(OTBN_DMEM, OTBN_ADDR_T_INIT(mldsa, sig), sig, 128);
  test_allow_bad_reads();
  CHECK(!test_same(sig + 32, kDsaShortSig + 32, 64));
  a_valid_call_works();
}

static void giving_up_has_its_own_status(void) {
  // 1,000 real passes are left to the application's tests, on the faster simulator.
  test_mark(sig, sizeof(sig));
  CHECK_OK(pqc_mldsa_sign_derand_start(kSet, &kExpanded, &kShort, PQC_IN(kDsaShortRnd)));
  test_glitch_read(ON_THE_BUS(mldsa, status), ABI_STATUS_OK ^ ABI_STATUS_GAVE_UP);
  CHECK_STATUS(pqc_mldsa_sign_finalize(PQC_OUT(sig)), kPqcErrGaveUp);
  CHECK(test_marked(sig, sizeof(sig)));
}

int main(void) {
  RUN(keys_come_from_a_seed_and_are_checked);
  RUN(every_form_of_private_key_gives_its_public_key);
  RUN(nothing_of_a_verification_stays_in_dmem);
  RUN(a_fresh_pair_passes_the_pairwise_test_and_a_false_one_fails);
  RUN(each_form_of_message_gives_its_known_signature);
  RUN(a_message_may_arrive_in_any_pieces);
  RUN(failures_at_the_start_of_a_stream_end_it);
  RUN(a_sideloaded_key_signs_a_stream_after_an_aborted_one);
  RUN(bad_messages_and_lengths_are_refused);
  RUN(each_digest_has_its_length);
  RUN(one_glitch_does_not_make_a_signature_valid);
  RUN(verified_signing_withholds_a_faulty_signature);
  RUN(giving_up_has_its_own_status);
  return 0;
}
