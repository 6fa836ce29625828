// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The self-tests' input and known answers. sw/device/tests/self_test_answers_test.py computes the
// answers again with independent implementations.

#ifndef SW_DEVICE_LIB_PQC_SELF_TEST_ANSWERS_H_
#define SW_DEVICE_LIB_PQC_SELF_TEST_ANSWERS_H_

#include <stdint.h>

static const char kSelfTestInput[] __attribute__((aligned(4))) =
    "otbn-pqc power-on self-test: every input is a start of this text";

/** With a message of this length, signing rejects its first pass and accepts its second. */
enum { kSelfTestMessageBytes = 9 };

/** 32 bytes, as little-endian words. */
typedef uint32_t self_test_answer_t[8];

static const self_test_answer_t kSelfTestSharedSecret = {
    0x93d59630, 0x77e602ae, 0xfadb4a6c, 0xe825c8b5, 0x32944f32, 0xa274598d, 0xa291d78f, 0xb6899a6d,
};
static const self_test_answer_t kSelfTestRejectionSecret = {
    0xe22e9bcb, 0x348df38b, 0xea931d63, 0x73f49da7, 0xcbbebf1b, 0x33a2410a, 0x526041ab, 0x92fa69ba,
};
static const self_test_answer_t kSelfTestCommitmentHash = {
    0x7a9adb7b, 0x88e2368c, 0x23386291, 0xec91574f, 0x4668d589, 0x60d1818a, 0x24f9f94d, 0x813c7411,
};
static const self_test_answer_t kSelfTestDigest = {
    0xe40532ab, 0xda0441f6, 0xbcae87d0, 0x2f2ef185, 0x98c67e94, 0xc73d2a27, 0x0c8e5f6d, 0x9dd60fbd,
};

#endif  // SW_DEVICE_LIB_PQC_SELF_TEST_ANSWERS_H_
