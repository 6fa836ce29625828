// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Attestation: signs a verifier's challenge with a key that Ibex never sees. It reads the 32 bytes
// of the challenge from the pipe, and writes the public key and the signature to it.

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/runtime/soc.h"

static SOC_UNCLEARED uint8_t public_key[PQC_MLDSA_PK_BYTES(kPqcMldsa65)];
static SOC_UNCLEARED uint8_t signature[PQC_MLDSA_SIG_BYTES(kPqcMldsa65)];

/** Stands for asking the chip's key manager to sideload its attestation key. */
static void sideload_attestation_key(void) {
  for (size_t i = 0; i < kSocShareWords; ++i) {
    SOC->key[0][i] = SOC->random;
    SOC->key[1][i] = SOC->random;
  }
  SOC->key_valid = true;
}

static pqc_status_t attest(pqc_in_t challenge) {
  static const uint8_t kContext[] = {'a', 't', 't', 'e', 's', 't'};
  const pqc_mldsa_message_t message = {.bytes = challenge, .context = PQC_IN(kContext)};
  PQC_TRY(pqc_mldsa_keygen_sideload(kPqcMldsa65, PQC_OUT(public_key)));
  return pqc_mldsa_sign_verified(kPqcMldsa65, &kPqcSideloadKey, PQC_IN(public_key), &message,
                                 PQC_OUT(signature));
}

int main(void) {
  uint8_t challenge[32];
  soc_read(challenge, sizeof(challenge));

  sideload_attestation_key();
  uint32_t start = SOC->cycles;
  pqc_status_t status = attest(PQC_IN(challenge));
  soc_printf("%s after %u cycles\n", pqc_status_name(status), (unsigned)(SOC->cycles - start));
  SOC->key_valid = false;
  if (status != kPqcOk) {
    return 1;
  }
  soc_write(public_key, sizeof(public_key));
  soc_write(signature, sizeof(signature));
  return 0;
}
