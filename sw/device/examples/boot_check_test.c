// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The check of boot_check.c accepts a slot that OpenSSL signed, and no other.

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/runtime/soc.h"

hardened_bool_t may_boot(const uint8_t *slot, size_t slot_len);

// From boot_check_flash.S.
extern uint8_t boot_slot[];
extern const uint32_t boot_slot_len;

static void expect(const char *what, size_t len, hardened_bool_t verdict) {
  hardened_bool_t actual = may_boot(boot_slot, len);
  soc_printf("%s: %s\n", what, actual == kHardenedBoolTrue ? "boots" : "refused");
  if (actual != verdict) {
    soc_exit(1);
  }
}

int main(void) {
  expect("The signed image", boot_slot_len, kHardenedBoolTrue);
  expect("Less than a signature", PQC_MLDSA_SIG_BYTES(kPqcMldsa65) - 1, kHardenedBoolFalse);
  boot_slot[boot_slot_len - 1] ^= 1;
  expect("Its last byte changed", boot_slot_len, kHardenedBoolFalse);
  return 0;
}
