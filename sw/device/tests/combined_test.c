// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// With the combined image, ML-KEM and ML-DSA take turns on one load.

#include "hw/ip/otbn/data/otbn_regs.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

static SOC_UNCLEARED uint8_t sig[sizeof(kDsaLongSig)];

static void decapsulate(void) {
  const pqc_key_t key = {kPqcKeySeed, PQC_IN(kKemSeed)};
  uint8_t ss[PQC_MLKEM_SS_BYTES] = {0};
  CHECK_OK(pqc_mlkem_decaps(kPqcMlkem512, &key, PQC_IN(kKemCt), PQC_OUT(ss)));
  CHECK_BYTES(ss, kKemSs);
}

static void the_algorithms_alternate_without_a_reload(void) {
  const pqc_key_t key = {kPqcKeySeed, PQC_IN(kDsaSeed)};
  const pqc_mldsa_message_t message = {.bytes = PQC_IN(kMessage), .context = PQC_IN(kContext)};
  hardened_bool_t valid;
  decapsulate();
  // From here on, a load would fail its checksum.
  test_glitch_write(OTBN_IMEM_REG_OFFSET, 1);
  CHECK_OK(pqc_mldsa_sign_derand(kPqcMldsa44, &key, &message, PQC_IN(kDsaLongRnd), PQC_OUT(sig)));
  CHECK_BYTES(sig, kDsaLongSig);
  decapsulate();
  CHECK_OK(pqc_mldsa_verify(kPqcMldsa44, PQC_IN(kDsaPk), &message, PQC_IN(sig), &valid));
  CHECK_EQ(valid, kHardenedBoolTrue);
  test_reset_otbn();
  CHECK_STATUS(pqc_mldsa_load(), kPqcErrTransfer);
}

static void neither_finishes_the_others_operation(void) {
  // ML-KEM-1024 and ML-DSA-44 have the same k.
  CHECK_OK(pqc_mlkem_keygen_derand_start(kPqcMlkem1024, PQC_IN(kKemSeed)));
  CHECK_STATUS(pqc_mldsa_keygen_finalize(PQC_NO_OUT, (pqc_out_t){sig, sizeof(kDsaPk)}, PQC_NO_OUT),
               kPqcErrSequence);
  CHECK_OK(pqc_abort());
}

int main(void) {
  RUN(the_algorithms_alternate_without_a_reload);
  RUN(neither_finishes_the_others_operation);
  return 0;
}
