// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Signing without holding Ibex: it sleeps in `wfi` whenever OTBN works, and a handler wakes it. The
// same code serves a short message and one of many pieces.

#include "sw/device/lib/dif/dif_otbn.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/runtime/soc.h"

static const pqc_mldsa_set_t kSet = kPqcMldsa44;

static dif_otbn_t otbn;
static volatile unsigned interrupts;

static const uint8_t kSeed[PQC_MLDSA_SEED_BYTES] = {1};
static const uint8_t kLog[8 * 1024] = {2};
static SOC_UNCLEARED uint8_t public_key[PQC_MLDSA_PK_BYTES(kPqcMldsa44)];
static SOC_UNCLEARED uint8_t signature[PQC_MLDSA_SIG_BYTES(kPqcMldsa44)];

/** Disables the interrupt and leaves it pending. The library clears it, and enables the next. */
__attribute__((interrupt)) void soc_otbn_handler(void) {
  dif_otbn_irq_disable_all(&otbn, NULL);
  ++interrupts;
}

/** A scheduler would run another task here. */
static void sleep_until_done(void) {
  for (bool done = false; !done;) {
    // Were the handler to run between the test and the wfi, nothing would end the sleep.
    uint32_t traps = soc_mask_traps();
    done = pqc_is_done();
    if (!done) {
      __asm__ volatile("wfi");
    }
    soc_restore_traps(traps);
  }
}

static pqc_status_t sign(const pqc_key_t *key, pqc_in_t rest) {
  const pqc_mldsa_message_t nothing_yet = {.context = PQC_TEXT("log")};
  PQC_TRY(pqc_mldsa_sign_init(kSet, key, &nothing_yet));
  while (rest.len > 0) {
    PQC_TRY(pqc_mldsa_feed(&rest));
    sleep_until_done();
  }
  PQC_TRY(pqc_mldsa_end_message());
  sleep_until_done();
  return pqc_mldsa_sign_finalize(PQC_OUT(signature));
}

static pqc_status_t sign_and_verify(size_t len) {
  const pqc_key_t key = {kPqcKeySeed, PQC_IN(kSeed)};
  const pqc_mldsa_message_t message = {.bytes = {kLog, len}, .context = PQC_TEXT("log")};
  PQC_TRY(pqc_mldsa_public_key(kSet, &key, PQC_OUT(public_key)));

  interrupts = 0;
  PQC_TRY(sign(&key, message.bytes));
  soc_printf("%u bytes: signed after %u interrupts\n", (unsigned)len, interrupts);

  // A `_start` passes the whole message itself, and then returns while OTBN works.
  hardened_bool_t valid;
  PQC_TRY(pqc_mldsa_verify_start(kSet, PQC_IN(public_key), &message, PQC_IN(signature)));
  sleep_until_done();
  return pqc_mldsa_verify_finalize(&valid);
}

int main(void) {
  dif_otbn_init_from_dt(kDtOtbn, &otbn);
  soc_enable_otbn_irq();
  return sign_and_verify(32) == kPqcOk && sign_and_verify(sizeof(kLog)) == kPqcOk ? 0 : 1;
}
