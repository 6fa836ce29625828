// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The public headers from C++. It exits with the line of a failed check.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/dif/dif_otbn.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/pqc/self_test.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/runtime/soc.h"

#define REQUIRE(condition) ((condition) ? (void)0 : soc_exit(__LINE__))

extern "C" int main() {
  static uint32_t words[7];
  static const pqc_in_t kText = PQC_TEXT("boot");
  REQUIRE(PQC_IN(words).len == 28 && PQC_IN("boot").len == 5 && kText.len == 4);
  REQUIRE(pqc_sha3(kPqcSha3_224, PQC_NO_IN, PQC_OUT(words)) == kPqcOk && words[0] == 0x42034e6b);

  pqc_mldsa_message_t message = {};
  message.context = kText;
  REQUIRE(pqc_mldsa_sign(kPqcMldsa44, &kPqcSideloadKey, &message, PQC_NO_OUT) == kPqcErrLength);
  REQUIRE(pqc_mlkem_self_test(nullptr) == kPqcErrArgument && pqc_is_done());

  dif_otbn_t otbn;
  dif_otbn_status_t status;
  REQUIRE(dif_otbn_init_from_dt(kDtOtbn, &otbn) == kDifOk);
  REQUIRE(dif_otbn_get_status(&otbn, &status) == kDifOk && status == kDifOtbnStatusIdle);
  REQUIRE(status_ok(otbn_dmem_sec_wipe()) && otbn_platform_wait_for_irq(1));
  return 0;
}
