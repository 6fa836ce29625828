// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Power-on self-tests of the masked images, with the known answers of self_test.h. A wrong answer
// gives kPqcErrFault, and a core without MaskedEn kPqcErrUnsupported.

#ifndef SW_DEVICE_LIB_PQC_MASKED_SELF_TEST_H_
#define SW_DEVICE_LIB_PQC_MASKED_SELF_TEST_H_

#include "sw/device/lib/pqc/shares.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Room for the tests' keys and results, none of them secret. It is free again after a test. */
typedef union __attribute__((aligned(4))) pqc_masked_self_test_space {
  struct {
    uint8_t ek[PQC_MLKEM_EK_BYTES(kPqcMlkem512)];
    uint8_t dk[PQC_MASKED_MLKEM_DK_BYTES(kPqcMlkem512)];
    uint8_t refreshed[PQC_MASKED_MLKEM_DK_BYTES(kPqcMlkem512)];
    uint8_t ct[PQC_MLKEM_CT_BYTES(kPqcMlkem512)];
  } mlkem;
  struct {
    uint8_t pk[PQC_MLDSA_PK_BYTES(kPqcMldsa44)];
    uint8_t sk[PQC_MASKED_MLDSA_SK_BYTES(kPqcMldsa44)];
    uint8_t sig[PQC_MLDSA_SIG_BYTES(kPqcMldsa44)];
  } mldsa;
} pqc_masked_self_test_space_t;

/** Key generation, encapsulation, decapsulation, and implicit rejection with the refreshed key. */
PQC_RESULT pqc_masked_mlkem_self_test(pqc_masked_self_test_space_t *space);

/** Key generation, and a signature that takes every path of rejection. pqc_mldsa_verify() checks
 * it. */
PQC_RESULT pqc_masked_mldsa_self_test(pqc_masked_self_test_space_t *space);

/** Both of the above. */
PQC_RESULT pqc_masked_self_test(pqc_masked_self_test_space_t *space);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_MASKED_SELF_TEST_H_
