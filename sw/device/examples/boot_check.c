// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/mldsa.h"

// The vendor's public key, in ROM.
extern const uint8_t vendor_key[PQC_MLDSA_PK_BYTES(kPqcMldsa65)];

// A slot of flash holds a signature, and then the image that it signs.
hardened_bool_t may_boot(const uint8_t *slot, size_t slot_len) {
  const size_t signature_len = PQC_MLDSA_SIG_BYTES(kPqcMldsa65);
  if (slot_len < signature_len) {
    return kHardenedBoolFalse;
  }
  const pqc_in_t signature = {slot, signature_len};
  const pqc_mldsa_message_t image = {
      .bytes = {slot + signature_len, slot_len - signature_len},
      .context = PQC_TEXT("boot"),  // So that a signature made for another purpose does not pass.
  };

  hardened_bool_t valid;
  pqc_status_t status =
      pqc_mldsa_verify(kPqcMldsa65, PQC_IN(vendor_key), &image, signature, &valid);
  // Both the status and `valid` must say yes, in case a glitch turns one of them.
  return status == kPqcOk ? valid : kHardenedBoolFalse;
}
