// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/self_test.h"

#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(mldsa, pk);
OTBN_DECLARE_SYMBOL_ADDR(mlkem, ss);
OTBN_DECLARE_SYMBOL_ADDR(sha3, digest);

static SOC_UNCLEARED pqc_self_test_space_t space;

static void a_wrong_bit_fails_each_test(void) {
  test_glitch_read(ON_THE_BUS(sha3, digest) + 60, 1);
  CHECK_STATUS(pqc_self_test(&space), kPqcErrFault);
  test_glitch_read(ON_THE_BUS(mlkem, ss), 1);
  CHECK_STATUS(pqc_mlkem_self_test(&space), kPqcErrFault);
  test_glitch_read(ON_THE_BUS(mldsa, pk) + 40, 1);
  CHECK_STATUS(pqc_mldsa_self_test(&space), kPqcErrFault);
}

static void the_tests_pass_given_space(void) {
  CHECK_STATUS(pqc_mlkem_self_test(NULL), kPqcErrArgument);
  CHECK_STATUS(pqc_mldsa_self_test(NULL), kPqcErrArgument);
  CHECK_OK(pqc_self_test(&space));
}

int main(void) {
  RUN(a_wrong_bit_fails_each_test);
  RUN(the_tests_pass_given_space);
  return 0;
}
