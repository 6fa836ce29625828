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

// ML-DSA-44's seed and M', from NIST's ACVP specification. Deterministic signing with them rejects
// a pass for each of z, the low bits, c t0 and the number of hints.
static const uint8_t kSelfTestSigningSeed[] = {
    0x83, 0x6e, 0xab, 0xed, 0xb4, 0xd2, 0xcd, 0x9b, 0xe6, 0xa4, 0xd9, 0x57, 0xcf, 0x5e, 0xe6, 0xbf,
    0x48, 0x93, 0x04, 0x13, 0x68, 0x64, 0xc5, 0x5c, 0x2c, 0x5f, 0x01, 0xda, 0x50, 0x47, 0xd1, 0x8b,
};
static const uint8_t kSelfTestSignedMessage[] = {
    0x19, 0x9a, 0x0a, 0xb7, 0x35, 0xe9, 0x00, 0x41, 0x63, 0xdd, 0x02, 0xd3, 0x19, 0xa6, 0x1c, 0xfe,
    0x81, 0x63, 0x8e, 0x3b, 0xf4, 0x7b, 0xb1, 0xe9, 0x0e, 0x90, 0xd6, 0xe3, 0xea, 0x54, 0x52, 0x47,
};

/** 32 bytes, as little-endian words. */
typedef uint32_t self_test_answer_t[8];

static const self_test_answer_t kSelfTestSharedSecret = {
    0x93d59630, 0x77e602ae, 0xfadb4a6c, 0xe825c8b5, 0x32944f32, 0xa274598d, 0xa291d78f, 0xb6899a6d,
};
static const self_test_answer_t kSelfTestRejectionSecret = {
    0xe22e9bcb, 0x348df38b, 0xea931d63, 0x73f49da7, 0xcbbebf1b, 0x33a2410a, 0x526041ab, 0x92fa69ba,
};
static const self_test_answer_t kSelfTestCommitmentHash = {
    0x012cc50a, 0x497f042d, 0x3f643c5f, 0x7c15c8ab, 0xd80f1f0a, 0xa6ec9a5a, 0x91c1c28f, 0x0764e8c3,
};
static const self_test_answer_t kSelfTestDigest = {
    0xf7d35f2a, 0x86051c3c, 0xab9f36dc, 0xb8bc5b8c, 0x8c90bdb7, 0x0919ae62, 0x503ccb0b, 0x002d85d9,
};

#endif  // SW_DEVICE_LIB_PQC_SELF_TEST_ANSWERS_H_
