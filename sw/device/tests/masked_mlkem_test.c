// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_mlkem.h"

#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/masked_job.h"
#include "sw/device/lib/pqc/masked_self_test.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/masked_answers.h"
#include "sw/device/tests/test.h"

MASKED_DECLARE_SHARES(mlkem_masked, dk);
MASKED_DECLARE_SHARES(mlkem_masked, z);
MASKED_DECLARE_SHARES(mlkem_masked, seed);
MASKED_DECLARE_SHARES(mlkem_masked, ss);

#define ADDR(symbol) OTBN_ADDR(mlkem_masked, symbol)

#define kSet kPqcMlkem512

static SOC_UNCLEARED uint8_t seed[PQC_SHARED_BYTES(PQC_MLKEM_SEED_BYTES)];
static SOC_UNCLEARED uint8_t ek[sizeof(kKemEk)];
static SOC_UNCLEARED uint8_t dk[PQC_MASKED_MLKEM_DK_BYTES(kSet)];
static SOC_UNCLEARED uint8_t ct[sizeof(kKemCt)];
static SOC_UNCLEARED uint8_t ss[PQC_SHARED_BYTES(PQC_MLKEM_SS_BYTES)];
static const pqc_key_t kSeed = {kPqcKeyMaskedSeed, {seed, sizeof(seed)}};
static const pqc_key_t kExpanded = {kPqcKeyMaskedExpanded, {dk, sizeof(dk)}};

static bool ss_is(const uint8_t *expected) {
  _Alignas(4) uint8_t joined[PQC_MLKEM_SS_BYTES];
  CHECK_OK(pqc_join(PQC_IN(ss), PQC_OUT(joined)));
  CHECK(!test_same(ss, joined, 8) && !test_same(ss + sizeof(joined), joined, 8));
  test_mark(ss, sizeof(ss));
  return test_same(joined, expected, sizeof(joined));
}

static const otbn_addr_t kSecrets[] = {ADDR(dk_s0), ADDR(dk_s1), ADDR(z_s0),    ADDR(z_s1),
                                       ADDR(ss_s0), ADDR(ss_s1), ADDR(seed_s0), ADDR(seed_s1)};

/** Loading leaves random words in the buffers, which would look like a secret left behind. */
static void load_and_clear(void) {
  CHECK_OK(pqc_masked_mlkem_load());
  uint32_t seal = OTBN_REG(LOAD_CHECKSUM);
  for (size_t i = 0; i < sizeof(kSecrets) / sizeof(kSecrets[0]); ++i) {
    pqc_job_erase(kSecrets[i], 32);
  }
  OTBN_REG(LOAD_CHECKSUM) = seal;
}

static void check_erased(void) {
  for (size_t i = 0; i < sizeof(kSecrets) / sizeof(kSecrets[0]); ++i) {
    CHECK_EQ(OTBN_DMEM_WORD(kSecrets[i]) | OTBN_DMEM_WORD(kSecrets[i] + 28), 0);
  }
}

static void test_decapsulation_refreshes_the_key(void) {
  static SOC_UNCLEARED uint8_t old[PQC_MASKED_MLKEM_DK_BYTES(kPqcMlkem768)], fresh[sizeof(old)];
  static SOC_UNCLEARED uint8_t joined[sizeof(kKem768Dk)];
  const pqc_key_t key = {kPqcKeyMaskedExpanded, PQC_IN(old)};
  CHECK_OK(pqc_mlkem_split_key(kPqcMlkem768, PQC_IN(kKem768Dk), PQC_OUT(old)));
  CHECK_OK(
      pqc_masked_mlkem_decaps(kPqcMlkem768, &key, PQC_IN(kKem768Ct), PQC_OUT(ss), PQC_OUT(fresh)));
  CHECK(ss_is(kKem768Ss));
  check_erased();
  CHECK(!test_same(old, fresh, 16));
  CHECK(!test_same(old + sizeof(old) - 16, fresh + sizeof(old) - 16, 16));
  CHECK_OK(pqc_mlkem_join_key(kPqcMlkem768, PQC_IN(fresh), PQC_OUT(joined)));
  CHECK_BYTES(joined, kKem768Dk);
}

static void test_an_exchange_from_rnd(void) {
  _Alignas(4) uint8_t sent[PQC_MLKEM_SS_BYTES], fresh[sizeof(seed)];
  CHECK_OK(pqc_masked_mlkem_keygen_start(kSet));
  CHECK_STATUS(pqc_masked_mlkem_keygen_finalize(PQC_NO_OUT, PQC_OUT(ek), PQC_NO_OUT),
               kPqcErrArgument);
  CHECK_OK(pqc_masked_mlkem_keygen_finalize(PQC_OUT(seed), PQC_OUT(ek), PQC_OUT(dk)));
  check_erased();
  CHECK_OK(pqc_masked_mlkem_encaps(kSet, PQC_IN(ek), PQC_OUT(ct), PQC_OUT(ss)));
  CHECK_OK(pqc_join(PQC_IN(ss), PQC_OUT(sent)));
  CHECK(ss_is(sent));

  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_masked_mlkem_decaps_start(kSet, &kSeed, PQC_IN(ct), true));
  CHECK_STATUS(pqc_masked_mlkem_decaps_finalize(PQC_OUT(ss), &kSeed, PQC_NO_OUT), kPqcErrLength);
  CHECK_STATUS(pqc_masked_mlkem_decaps_finalize(PQC_OUT(ss), &kExpanded, PQC_OUT(dk)),
               kPqcErrArgument);
  CHECK_STATUS(pqc_masked_mlkem_decaps_finalize(PQC_OUT(ss), &kSeed, PQC_OUT(seed)),
               kPqcErrArgument);
  CHECK_OK(pqc_masked_mlkem_decaps_finalize(PQC_OUT(ss), &kSeed, PQC_OUT(fresh)));
  pqc_set_checked_transfers(false);
  CHECK(ss_is(sent));
  check_erased();
  CHECK_OK(pqc_masked_mlkem_keygen_derand_start(kSet, PQC_IN(fresh)));
  CHECK_OK(pqc_masked_mlkem_keygen_finalize(PQC_NO_OUT, (pqc_out_t){dk, sizeof(ek)}, PQC_NO_OUT));
  CHECK_BYTES(dk, ek);
  check_erased();
}

static void test_a_sideloaded_key(void) {
  soc_sideload(kShares);
  CHECK_OK(pqc_masked_mlkem_keygen_sideload(kSet, PQC_OUT(ek)));
  CHECK_BYTES(ek, kKemSideloadEk);
  test_mark(ek, sizeof(ek));
  CHECK_OK(pqc_masked_mlkem_keygen_sideload_start(kSet));
  CHECK_OK(pqc_masked_mlkem_keygen_finalize(PQC_NO_OUT, PQC_OUT(ek), PQC_NO_OUT));
  CHECK_BYTES(ek, kKemSideloadEk);
  CHECK_OK(pqc_masked_mlkem_decaps(kSet, &kPqcSideloadKey, PQC_IN(kKemSideloadCt), PQC_OUT(ss),
                                   PQC_NO_OUT));
  CHECK(ss_is(kKemSideloadSs));
}

static pqc_status_t decaps(const pqc_key_t *key, pqc_out_t refreshed) {
  return pqc_masked_mlkem_decaps(kSet, key, PQC_IN(kKemCt), PQC_OUT(ss), refreshed);
}

static void test_refusals(void) {
  CHECK_STATUS(decaps(NULL, PQC_NO_OUT), kPqcErrArgument);
  CHECK_STATUS(decaps(&(pqc_key_t){kPqcKeyExpanded, PQC_IN(kKemDk)}, PQC_NO_OUT), kPqcErrArgument);
  CHECK_STATUS(decaps(&(pqc_key_t){kPqcKeyMaskedExpanded, PQC_IN(kKemDk)}, PQC_NO_OUT),
               kPqcErrLength);
  CHECK_STATUS(decaps(&kSeed, PQC_OUT(dk)), kPqcErrLength);
  const pqc_key_t within_dk = {kPqcKeyMaskedSeed, {dk + 4, sizeof(seed)}};
  for (size_t at = 0; at <= 8; at += 4) {
    CHECK_STATUS(decaps(&within_dk, (pqc_out_t){dk + at, sizeof(seed)}), kPqcErrArgument);
  }
  CHECK_STATUS(decaps(&kPqcSideloadKey, PQC_OUT(seed)), kPqcErrArgument);
  CHECK_STATUS(pqc_masked_mlkem_keygen_start(5), kPqcErrArgument);
  CHECK_STATUS(pqc_masked_mlkem_encaps_finalize(PQC_OUT(ct), PQC_OUT(ss)), kPqcErrSequence);
  CHECK_STATUS(pqc_mlkem_decaps_start(kSet, &kSeed, PQC_IN(kKemCt)), kPqcErrArgument);
  CHECK_STATUS(pqc_mlkem_split_key(kSet, PQC_IN(kKem768Dk), PQC_OUT(dk)), kPqcErrLength);
  CHECK(test_marked(ss, sizeof(ss)));
}

static void test_a_failed_transfer_gives_no_share(void) {
  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_masked_mlkem_decaps_start(kSet, &kPqcSideloadKey, PQC_IN(kKemSideloadCt), false));
  test_glitch_read(OTBN_DMEM_REG_OFFSET + ADDR(ss_s1), 1);
  CHECK_STATUS(pqc_masked_mlkem_decaps_finalize(PQC_OUT(ss), NULL, PQC_NO_OUT), kPqcErrTransfer);
  test_allow_bad_reads();
  pqc_set_checked_transfers(false);
  CHECK(test_zeroed(ss, sizeof(ss)));
}

/** What LOAD_CHECKSUM held when share 1 of the seed began to move. */
static uint32_t checksum_before_share_1;

void __real_otbn_io_copy_to(volatile uint32_t *to, const void *from, size_t len);
void __wrap_otbn_io_copy_to(volatile uint32_t *to, const void *from, size_t len) {
  if (to == &OTBN_DMEM_WORD(ADDR(seed_s1))) {
    checksum_before_share_1 = OTBN_REG(LOAD_CHECKSUM);
  }
  __real_otbn_io_copy_to(to, from, len);
}

static void test_the_checksum_never_has_both_shares(void) {
  CHECK_OK(pqc_split(PQC_IN(kKemSeed), PQC_OUT(seed)));
  checksum_before_share_1 = 1;
  CHECK_OK(pqc_masked_mlkem_keygen_derand(kSet, PQC_IN(seed), PQC_OUT(ek), PQC_NO_OUT));
  CHECK_BYTES(ek, kKemEk);
  CHECK_EQ(checksum_before_share_1, 0);

  // The control: two plain writes, one after the other.
  OTBN_REG(LOAD_CHECKSUM) = 0;
  pqc_job_write(ADDR(seed_s0), (pqc_in_t){seed, 64});
  pqc_job_write(ADDR(seed_s1), (pqc_in_t){seed + 64, 64});
  CHECK(checksum_before_share_1 != 0);
}

// The system's core has MaskedEn, so a first instruction that no core has stands in.
static void test_a_core_without_masking(void) {
  CHECK_OK(pqc_masked_mlkem_load());
  uint32_t seal = OTBN_REG(LOAD_CHECKSUM);
  OTBN_IMEM_WORD(0) = 0;
  OTBN_REG(LOAD_CHECKSUM) = seal;
  CHECK_STATUS(decaps(&kSeed, PQC_NO_OUT), kPqcErrUnsupported);
}

static void test_the_self_test(void) {
  static SOC_UNCLEARED pqc_masked_self_test_space_t space;
  CHECK_STATUS(pqc_masked_mlkem_self_test(NULL), kPqcErrArgument);
  CHECK_STATUS(pqc_masked_self_test(NULL), kPqcErrArgument);
  CHECK_OK(pqc_masked_mlkem_self_test(&space));
}

int main(void) {
  load_and_clear();
  RUN(test_decapsulation_refreshes_the_key);
  RUN(test_an_exchange_from_rnd);
  RUN(test_a_sideloaded_key);
  RUN(test_refusals);
  RUN(test_a_failed_transfer_gives_no_share);
  RUN(test_the_checksum_never_has_both_shares);
  RUN(test_a_core_without_masking);
  RUN(test_the_self_test);
  return 0;
}
