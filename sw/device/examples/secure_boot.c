// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Secure boot with a hybrid signature: an image may run only if both ML-DSA-87 and
// SLH-DSA-SHAKE-128s vouch for it, so a forger has to break lattices and hashes alike.
//
// The 256 KiB image is hashed once, where it lies in flash, and both signatures are of that digest.

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/self_test.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/lib/pqc/slhdsa.h"
#include "sw/device/runtime/soc.h"

// From flash.S. The keys belong in ROM or OTP.
extern const uint8_t mldsa_key[PQC_MLDSA_PK_BYTES(kPqcMldsa87)];
extern const uint8_t slhdsa_key[PQC_SLHDSA_PK_BYTES(kPqcSlhdsaShake128s)];
extern const uint8_t mldsa_signature[PQC_MLDSA_SIG_BYTES(kPqcMldsa87)];
extern uint8_t slhdsa_signature[PQC_SLHDSA_SIG_BYTES(kPqcSlhdsaShake128s)];
extern uint8_t boot_image[256 * 1024];

static pqc_status_t verify_both(hardened_bool_t *lattice_valid, hardened_bool_t *hash_valid) {
  _Alignas(4) uint8_t digest[64];
  PQC_TRY(pqc_sha3(kPqcSha3_512, PQC_IN(boot_image), PQC_OUT(digest)));

  const pqc_mldsa_message_t for_mldsa = {.bytes = PQC_IN(digest), .context = PQC_TEXT("boot")};
  PQC_TRY(pqc_mldsa_verify(kPqcMldsa87, PQC_IN(mldsa_key), &for_mldsa, PQC_IN(mldsa_signature),
                           lattice_valid));

  const pqc_slhdsa_message_t for_slhdsa = {.bytes = PQC_IN(digest), .context = PQC_TEXT("boot")};
  return pqc_slhdsa_verify(kPqcSlhdsaShake128s, PQC_IN(slhdsa_key), &for_slhdsa,
                           PQC_IN(slhdsa_signature), hash_valid);
}

static hardened_bool_t may_boot(void) {
  hardened_bool_t lattice_valid = kHardenedBoolFalse, hash_valid = kHardenedBoolFalse;
  uint32_t start = SOC->cycles;
  pqc_status_t status = verify_both(&lattice_valid, &hash_valid);
  soc_printf("%s after %u cycles\n", pqc_status_name(status), (unsigned)(SOC->cycles - start));
  // The caller tests the result, which has all the bits of truth only if both verdicts do. So a
  // glitch has two decisions to turn.
  return status == kPqcOk ? (hardened_bool_t)(lattice_valid & hash_valid) : kHardenedBoolFalse;
}

static bool is_refused_with_a_bit_changed(const char *what, uint8_t *byte) {
  soc_printf("A tampered %s: ", what);
  *byte ^= 1;
  hardened_bool_t verdict = may_boot();
  *byte ^= 1;
  return verdict == kHardenedBoolFalse;
}

static pqc_status_t self_test(void) {
  static SOC_UNCLEARED pqc_self_test_space_t space;
  PQC_TRY(pqc_sha3_self_test());
  PQC_TRY(pqc_mldsa_self_test(&space));
  return pqc_slhdsa_verify_self_test();
}

int main(void) {
  if (self_test() != kPqcOk) {
    soc_printf("The self-test failed.\n");
    return 1;
  }

  soc_printf("The signed image: ");
  if (may_boot() != kHardenedBoolTrue) {
    return 1;
  }

  // In the second case, the ML-DSA signature still holds.
  bool both_refused = is_refused_with_a_bit_changed("image", &boot_image[100000]) &&
                      is_refused_with_a_bit_changed("SLH-DSA signature", &slhdsa_signature[100]);
  return both_refused ? 0 : 1;
}
