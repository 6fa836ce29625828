// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The post-quantum library beside OpenTitan's driver. It exits with the line of a failed check.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/runtime/soc.h"

#define REQUIRE(condition) ((condition) ? (void)0 : soc_exit(__LINE__))

static bool hashes(void) {
  // The start of SHAKE128("abc").
  static const uint8_t kExpected[] = {0x58, 0x81, 0x09, 0x2d, 0xd8, 0x18, 0xbf, 0x5c};
  uint32_t digest[2];
  return pqc_sha3(kPqcShake128, PQC_TEXT("abc"), PQC_OUT(digest)) == kPqcOk &&
         memory_equal(digest, kExpected, sizeof(kExpected));
}

int main(void) {
  REQUIRE(hashes());
  for (int i = 0; i < 4; ++i) {
    REQUIRE(status_ok(i % 2 == 0 ? otbn_imem_sec_wipe() : otbn_dmem_sec_wipe()));
    REQUIRE(OTBN_REG(LOAD_CHECKSUM) != 0);
    if (i >= 2) {
      // The ROM's wipes do this too.
      OTBN_REG(INTR_STATE) = 1;
    }
    REQUIRE(hashes());
  }

  static SOC_UNCLEARED uint8_t ek[PQC_MLKEM_EK_BYTES(kPqcMlkem512)];
  REQUIRE(pqc_mlkem_keygen_sideload(kPqcMlkem512, PQC_OUT(ek)) == kPqcErrNoSideloadKey);
  REQUIRE(status_ok(otbn_imem_sec_wipe()));

  static SOC_UNCLEARED uint8_t seed[PQC_MLKEM_SEED_BYTES + 1];
  static SOC_UNCLEARED uint8_t ct[PQC_MLKEM_CT_BYTES(kPqcMlkem512)];
  const pqc_out_t unaligned = {seed + 1, PQC_MLKEM_SEED_BYTES};
  const pqc_key_t key = {kPqcKeySeed, pqc_as_in(unaligned)};
  pqc_set_checked_transfers(true);
  REQUIRE(pqc_mlkem_keygen(kPqcMlkem512, unaligned, PQC_OUT(ek), PQC_NO_OUT) == kPqcOk);
  REQUIRE(pqc_mlkem_check_pair(kPqcMlkem512, &key, PQC_IN(ek), PQC_OUT(ct)) == kPqcOk);
  REQUIRE(SOC->bad_reads == 0);
  return 0;
}
