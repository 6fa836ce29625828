// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. How the self-tests, masked or not, take their inputs and judge their results.

#ifndef SW_DEVICE_LIB_PQC_SELF_TEST_CHECKS_H_
#define SW_DEVICE_LIB_PQC_SELF_TEST_CHECKS_H_

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/pqc.h"
#include "sw/device/lib/pqc/self_test_answers.h"

/** Any input but ML-DSA's is a part of kSelfTestInput. */
static inline pqc_in_t input(size_t len) {
  return (pqc_in_t){(const uint8_t *)kSelfTestInput, len};
}

static inline pqc_status_t expect(const uint8_t *result, const uint32_t *answer) {
  return memory_equal(result, answer, sizeof(self_test_answer_t)) ? kPqcOk : kPqcErrFault;
}

/** The test's keys and signature are good, so to refuse one is a wrong answer too. */
static inline pqc_status_t verdict(pqc_status_t status) {
  bool refused = status == kPqcErrKey || status == kPqcErrSignature || status == kPqcErrGaveUp;
  return refused ? kPqcErrFault : status;
}

#endif  // SW_DEVICE_LIB_PQC_SELF_TEST_CHECKS_H_
