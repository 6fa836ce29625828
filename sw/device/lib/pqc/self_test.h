// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Power-on self-tests: known answers through every operation, on the smallest parameter sets. A
// wrong answer gives kPqcErrFault. Firmware that uses one algorithm links only that one's test.
// SLH-DSA's tests are in slhdsa.h.

#ifndef SW_DEVICE_LIB_PQC_SELF_TEST_H_
#define SW_DEVICE_LIB_PQC_SELF_TEST_H_

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Room for the tests' keys and results, none of them secret. It is free again after a test. */
typedef union __attribute__((aligned(4))) pqc_self_test_space {
  struct {
    uint8_t ek[PQC_MLKEM_EK_BYTES(kPqcMlkem512)];
    uint8_t dk[PQC_MLKEM_DK_BYTES(kPqcMlkem512)];
    uint8_t ct[PQC_MLKEM_CT_BYTES(kPqcMlkem512)];
  } mlkem;
  struct {
    uint8_t pk[PQC_MLDSA_PK_BYTES(kPqcMldsa44)];
    uint8_t sk[PQC_MLDSA_SK_BYTES(kPqcMldsa44)];
    uint8_t sig[PQC_MLDSA_SIG_BYTES(kPqcMldsa44)];
  } mldsa;
} pqc_self_test_space_t;

/** Key generation, encapsulation, decapsulation and implicit rejection. */
PQC_RESULT pqc_mlkem_self_test(pqc_self_test_space_t *space);

/**
 * Key generation, a signature that takes every path of rejection (FIPS 140-3 IG 10.3.A), and
 * verifying a valid and an invalid signature.
 */
PQC_RESULT pqc_mldsa_self_test(pqc_self_test_space_t *space);

/** All six functions. */
PQC_RESULT pqc_sha3_self_test(void);

/** All of the above. */
PQC_RESULT pqc_self_test(pqc_self_test_space_t *space);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_SELF_TEST_H_
