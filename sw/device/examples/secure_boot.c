// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Secure boot: verifies a 256 KiB image in place, and refuses it once one bit has changed.

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/self_test.h"
#include "sw/device/runtime/soc.h"

// From flash.S. The key belongs in ROM or OTP.
extern const uint8_t boot_key[PQC_MLDSA_PK_BYTES(kPqcMldsa87)];
extern const uint8_t boot_signature[PQC_MLDSA_SIG_BYTES(kPqcMldsa87)];
extern uint8_t boot_image[256 * 1024];

static hardened_bool_t may_boot(void) {
  static const uint8_t kContext[] = {'b', 'o', 'o', 't'};
  const pqc_mldsa_message_t message = {.bytes = PQC_IN(boot_image), .context = PQC_IN(kContext)};
  hardened_bool_t valid;
  uint32_t start = SOC->cycles;
  pqc_status_t status =
      pqc_mldsa_verify(kPqcMldsa87, PQC_IN(boot_key), &message, PQC_IN(boot_signature), &valid);
  soc_printf("%s after %u cycles\n", pqc_status_name(status), (unsigned)(SOC->cycles - start));
  // The caller tests `valid`, so a glitch has two decisions to turn.
  return status == kPqcOk ? valid : kHardenedBoolFalse;
}

int main(void) {
  static SOC_UNCLEARED pqc_self_test_space_t space;
  if (pqc_mldsa_self_test(&space) != kPqcOk) {
    soc_printf("The self-test failed.\n");
    return 1;
  }

  soc_printf("The signed image: ");
  if (may_boot() != kHardenedBoolTrue) {
    return 1;
  }

  boot_image[sizeof(boot_image) / 2] ^= 1;
  soc_printf("A tampered image: ");
  return may_boot() == kHardenedBoolFalse ? 0 : 1;
}
