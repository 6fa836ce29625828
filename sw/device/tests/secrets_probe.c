// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs operations on known secrets, and at each moment when the host could look, sends all that it
// can see to secrets_test.py: a name in 48 bytes, DMEM, and the stack. The caller's
// own copies of the secrets are not on the stack.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(mldsa, msg_len);

enum { kNameBytes = 48, kStackBytes = 1024 };

static const pqc_key_t kKemKey = {kPqcKeyExpanded, PQC_IN(kKemDk)};
static const pqc_key_t kDsaKey = {kPqcKeyExpanded, PQC_IN(kDsaSk)};
static const pqc_mldsa_message_t kShort = {.bytes = PQC_IN(kShortMessage)};

static SOC_UNCLEARED uint8_t public_key[sizeof(kDsaPk)];
static SOC_UNCLEARED uint8_t private_key[sizeof(kDsaSk)];
static SOC_UNCLEARED uint8_t sig[sizeof(kDsaShortSig)];
static SOC_UNCLEARED uint8_t ct[sizeof(kKemCt)];
static SOC_UNCLEARED uint8_t ss[sizeof(kKemSs)];
static const pqc_out_t kEk = {public_key, sizeof(kKemEk)};

/** Inline and without calls, so that it overwrites nothing that the library left on the stack. */
static inline __attribute__((always_inline)) void send_words(const volatile uint32_t *words,
                                                             size_t len) {
  for (const volatile uint32_t *end = words + len / 4; words != end; words += 2) {
    uint32_t first = words[0];
    uint32_t second = words[1];
    SOC->pipe = first;
    SOC->pipe = second;
  }
}

static __attribute__((noinline)) void look(const char *name) {
  for (size_t i = 0; i < kNameBytes; ++i, name += *name != '\0') {
    *(volatile uint8_t *)&SOC->pipe = *name;
  }
  send_words(mmio_region_word(OTBN_DMEM, 0), OTBN_DMEM_SIZE_BYTES);
  send_words((uint32_t *)((uintptr_t)soc_stack_top - kStackBytes), kStackBytes);
}

static __attribute__((noinline)) void look_once_idle(const char *name) {
  test_await_otbn(OTBN_STATUS_STATUS_VALUE_IDLE);
  look(name);
}

// Here nothing but OTBN has run when the host looks, as if the host were hostile.
static void sideloaded_keys(void) {
  soc_sideload(kShares);
  CHECK_OK(pqc_mlkem_keygen_sideload_start(kPqcMlkem512));
  look_once_idle("sideload: ML-KEM key generated");
  CHECK_OK(pqc_mlkem_keygen_finalize(PQC_NO_OUT, kEk, PQC_NO_OUT));
  CHECK_OK(pqc_mlkem_decaps_start(kPqcMlkem512, &kPqcSideloadKey, PQC_IN(kKemSideloadCt)));
  look_once_idle("sideload: decapsulated");
  CHECK_OK(pqc_mlkem_decaps_finalize(PQC_OUT(ss)));
  CHECK_BYTES(ss, kKemSideloadSs);

  CHECK_OK(pqc_mldsa_keygen_sideload_start(kPqcMldsa44));
  look_once_idle("sideload: ML-DSA key generated");
  CHECK_OK(pqc_mldsa_keygen_finalize(PQC_NO_OUT, PQC_OUT(public_key), PQC_NO_OUT));
  CHECK_OK(
      pqc_mldsa_sign_derand_init(kPqcMldsa44, &kPqcSideloadKey, &kShort, PQC_IN(kDsaSideloadRnd)));
  look("sideload: paused");
  size_t sent = kShort.bytes.len;
  CHECK_OK(pqc_mldsa_update((pqc_in_t){kMessage + sent, sizeof(kMessage) - sent}));
  CHECK_OK(pqc_mldsa_sign_final(PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaSideloadSig);
  look("sideload: signed");

  SOC->faults = kSocFaultRndNotFips;
  CHECK_OK(pqc_mldsa_sign_start(kPqcMldsa44, &kPqcSideloadKey, &kShort));
  look_once_idle("sideload: stopped by bad entropy");
  CHECK_STATUS(pqc_mldsa_sign_finalize(PQC_OUT(sig)), kPqcErrEntropy);
  SOC->faults = 0;
}

static void mlkem_keys_from_the_host(void) {
  CHECK_OK(pqc_mlkem_keygen_derand_start(kPqcMlkem512, PQC_IN(kKemSeed)));
  look_once_idle("control: ML-KEM key not yet fetched");
  CHECK_OK(pqc_mlkem_keygen_finalize(PQC_NO_OUT, kEk, (pqc_out_t){private_key, sizeof(kKemDk)}));
  look("ML-KEM key generated");
  CHECK_OK(pqc_mlkem_encaps_derand(kPqcMlkem512, PQC_IN(kKemEk), PQC_IN(kKemM), PQC_OUT(ct),
                                   PQC_OUT(ss)));
  look("encapsulated");
  CHECK_OK(pqc_mlkem_decaps(kPqcMlkem512, &kKemKey, PQC_IN(ct), PQC_OUT(ss)));
  look("decapsulated");

  private_key[sizeof(kKemDk) - 64] ^= 1;
  const pqc_key_t damaged = {kPqcKeyExpanded, {private_key, sizeof(kKemDk)}};
  CHECK_STATUS(pqc_mlkem_decaps(kPqcMlkem512, &damaged, PQC_IN(ct), PQC_OUT(ss)), kPqcErrKey);
  look("ML-KEM key refused");
  CHECK_OK(pqc_mlkem_keygen_derand_start(kPqcMlkem512, PQC_IN(kKemSeed)));
  CHECK_OK(pqc_abort());
  look("key generation aborted");

  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_mlkem_keygen_derand(kPqcMlkem512, PQC_IN(kKemSeed), kEk, PQC_NO_OUT));
  look("key generated with checked transfers");
  pqc_set_checked_transfers(false);
}

static void mldsa_keys_from_the_host(void) {
  CHECK_OK(pqc_mldsa_keygen_derand(kPqcMldsa44, PQC_IN(kDsaSeed), PQC_OUT(public_key),
                                   PQC_OUT(private_key)));
  look("ML-DSA key generated");
  CHECK_OK(pqc_mldsa_sign_derand_init(kPqcMldsa44, &kDsaKey, &kShort, PQC_IN(kDsaShortRnd)));
  look("signing paused");
  CHECK_OK(pqc_mldsa_sign_final(PQC_OUT(sig)));
  look("signed");
  test_glitch_write(ON_THE_BUS(mldsa, msg_len), 1 << 16);
  CHECK_OK(pqc_mldsa_sign_start(kPqcMldsa44, &kDsaKey, &kShort));
  look_once_idle("message refused");
  CHECK_STATUS(pqc_mldsa_sign_finalize(PQC_OUT(sig)), kPqcErrFault);
  SOC->faults = kSocFaultRndRepeats;
  CHECK_STATUS(pqc_mldsa_sign(kPqcMldsa44, &kDsaKey, &kShort, PQC_OUT(sig)), kPqcErrEntropy);
  SOC->faults = 0;
  look("signing stopped by bad entropy");
}

// The test learns the fresh secrets from the seed and the ciphertext that end the pipe.
static void fresh_secrets(void) {
  const pqc_out_t seed = {private_key, PQC_MLKEM_SEED_BYTES};
  CHECK_OK(pqc_mlkem_keygen(kPqcMlkem512, seed, kEk, PQC_NO_OUT));
  look("fresh key generated");
  CHECK_OK(pqc_mlkem_check_pair(kPqcMlkem512, &kKemKey, PQC_IN(kKemEk), PQC_OUT(ct)));
  look("pair checked");
  CHECK_OK(pqc_sha3(kPqcShake256, PQC_IN(kKemSeed), (pqc_out_t){ss, 5}));
  look("secret hashed");
  // The piece that completes a word takes a path of its own.
  pqc_set_checked_transfers(true);
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, sizeof(ss), PQC_NO_IN));
  CHECK_OK(pqc_sha3_update((pqc_in_t){kKemSeed, 1}));
  CHECK_OK(pqc_sha3_update((pqc_in_t){kKemSeed + 1, 3}));
  look("pieces of a secret passed");
  soc_write(seed.data, seed.len);
  soc_write(ct, sizeof(ct));
}

int main(void) {
  SOC->lowest_store = UINT32_MAX;
  sideloaded_keys();
  mlkem_keys_from_the_host();
  mldsa_keys_from_the_host();
  fresh_secrets();
  CHECK(SOC->lowest_store >= (uintptr_t)soc_stack_top - kStackBytes);
  return 0;
}
