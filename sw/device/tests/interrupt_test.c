// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The library under a real interrupt handler, and its calls that do not wait.

#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

static volatile uint32_t interrupts;
static uint8_t digest[64];

__attribute__((interrupt)) void soc_otbn_handler(void) {
  OTBN_REG(INTR_ENABLE) = 0;
  ++interrupts;
}

// Firmware may define a platform function itself, and keep the system's other one.
static uint32_t random_words;

uint32_t otbn_platform_random_word(void) {
  ++random_words;
  return SOC->random;
}

/** Waits for the handler without touching OTBN, so a lost interrupt is not made up for. */
static void await_interrupt(void) {
  uint32_t before = interrupts;
  uint32_t start = SOC->cycles;
  while (interrupts == before && SOC->cycles - start < 20000) {
  }
  CHECK_EQ(interrupts, before + 1);
  CHECK(pqc_is_done());
}

static void the_end_interrupts_whatever_the_length_of_the_message(void) {
  static const size_t kLengths[] = {0, 1024, 1025, sizeof(kMessage)};
  for (size_t i = 0; i < ARRAYSIZE(kLengths); ++i) {
    const pqc_mldsa_message_t message = {{kMessage, kLengths[i]}, PQC_IN(kContext), kPqcMldsaPure};
    hardened_bool_t valid;
    CHECK_OK(pqc_mldsa_verify_start(kPqcMldsa44, PQC_IN(kDsaPk), &message, PQC_IN(kDsaLongSig)));
    CHECK(!pqc_is_done());
    await_interrupt();
    CHECK_STATUS(pqc_mldsa_verify_finalize(&valid),
                 kLengths[i] == sizeof(kMessage) ? kPqcOk : kPqcErrSignature);
    CHECK(pqc_is_done());
  }
}

static void blocking_calls_work_beside_the_handler(void) {
  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_sha3(kPqcSha3_512, PQC_IN(kMessage), PQC_OUT(digest)));
  CHECK_BYTES(digest, kSha3_512);
  pqc_set_checked_transfers(false);
  CHECK(random_words > 0);
}

static void the_platform_sees_an_interrupt_that_the_handler_took(void) {
  uint32_t before = interrupts;
  OTBN_REG(INTR_STATE) = 1;
  OTBN_REG(INTR_ENABLE) = 1;
  CHECK(!otbn_platform_wait_for_irq(50));
  OTBN_REG(INTR_TEST) = 1;
  while (interrupts == before) {
  }
  CHECK(otbn_platform_wait_for_irq(UINT32_MAX));
}

static void a_failure_counts_as_done(void) {
  static uint8_t pk[sizeof(kDsaPk)];
  CHECK_OK(pqc_mldsa_keygen_sideload_start(kPqcMldsa44));
  while (!pqc_is_done()) {
  }
  CHECK_STATUS(pqc_mldsa_keygen_finalize(PQC_NO_OUT, PQC_OUT(pk), PQC_NO_OUT),
               kPqcErrNoSideloadKey);
}

static void feeding_never_waits(void) {
  static SOC_UNCLEARED uint8_t sig[sizeof(kDsaLongSig)];
  const pqc_key_t key = {kPqcKeyExpanded, PQC_IN(kDsaSk)};
  const pqc_mldsa_message_t first = {{kMessage, 1}, PQC_IN(kContext), kPqcMldsaPure};
  CHECK_OK(pqc_mldsa_sign_derand_init(kPqcMldsa44, &key, &first, PQC_IN(kDsaLongRnd)));
  CHECK_STATUS(pqc_mldsa_feed(NULL), kPqcErrArgument);
  CHECK_OK(pqc_mldsa_update((pqc_in_t){kMessage + 1, 2}));

  pqc_in_t rest = {kMessage + 3, sizeof(kMessage) - 3};
  CHECK_STATUS(pqc_sha3_feed(&rest), kPqcErrSequence);
  CHECK_OK(pqc_mldsa_feed(&rest));
  CHECK_EQ(rest.len, sizeof(kMessage) - 3 - 1022);
  CHECK(!pqc_is_done());
  CHECK_STATUS(pqc_mldsa_sign_finalize(PQC_OUT(sig)), kPqcErrSequence);
  while (rest.len > 0) {
    soc_cost_t cost = {0};
    CHECK_OK(SOC_MEASURE(&cost, pqc_mldsa_feed(&rest)));
    CHECK(cost.cycles < 1500);
  }
  CHECK_OK(pqc_mldsa_end_message());
  CHECK(!pqc_is_done());
  CHECK_STATUS(pqc_mldsa_end_message(), kPqcErrSequence);
  CHECK_STATUS(pqc_mldsa_feed(&rest), kPqcErrSequence);
  await_interrupt();
  CHECK_OK(pqc_mldsa_sign_finalize(PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaLongSig);
}

/** Leaves OTBN hashing the first KiB of kMessage, and returns the rest. */
static pqc_in_t begin_feeding(void) {
  pqc_in_t rest = PQC_IN(kMessage);
  CHECK_OK(pqc_sha3_init(kPqcSha3_512, sizeof(digest), PQC_NO_IN));
  CHECK_OK(pqc_sha3_feed(&rest));
  return rest;
}

static void any_call_may_follow_a_feed(void) {
  test_mark(digest, sizeof(digest));
  CHECK_OK(pqc_sha3_update(begin_feeding()));
  CHECK_OK(pqc_sha3_final(PQC_OUT(digest)));
  CHECK_BYTES(digest, kSha3_512);

  uint8_t expected[sizeof(digest)];
  CHECK_OK(pqc_sha3(kPqcSha3_512, (pqc_in_t){kMessage, 1024}, PQC_OUT(expected)));
  begin_feeding();
  CHECK_OK(pqc_sha3_final(PQC_OUT(digest)));
  CHECK_BYTES(digest, expected);

  begin_feeding();
  CHECK_OK(pqc_abort());
  CHECK_EQ(OTBN_REG(STATUS), OTBN_STATUS_STATUS_VALUE_IDLE);

  pqc_in_t rest = begin_feeding();
  test_await_otbn(OTBN_STATUS_STATUS_VALUE_PAUSED);
  OTBN_DMEM_WORD(0) = 0;
  CHECK_STATUS(pqc_sha3_feed(&rest), kPqcErrReplaced);
  CHECK_EQ(OTBN_REG(STATUS), OTBN_STATUS_STATUS_VALUE_IDLE);
}

int main(void) {
  soc_enable_otbn_irq();
  RUN(the_end_interrupts_whatever_the_length_of_the_message);
  RUN(blocking_calls_work_beside_the_handler);
  RUN(the_platform_sees_an_interrupt_that_the_handler_took);
  RUN(a_failure_counts_as_done);
  RUN(feeding_never_waits);
  RUN(any_call_may_follow_a_feed);
  return 0;
}
