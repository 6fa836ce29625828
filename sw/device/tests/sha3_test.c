// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/sha3.h"

#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

static SOC_UNCLEARED uint8_t digest[sizeof(kShake128) + 4];

static pqc_out_t room_for(size_t len) {
  test_mark(digest + len, 4);
  return (pqc_out_t){digest, len};
}

#define CHECK_DIGEST(expected) \
  CHECK(test_same(digest, expected, sizeof(expected)) && test_marked(digest + sizeof(expected), 4))

static void each_function_gives_its_known_answer(void) {
  // Straight after the load, only the padding makes the rest of the last row readable.
  CHECK_OK(pqc_sha3(kPqcShake128, PQC_IN(kShortMessage), room_for(sizeof(kShake128))));
  CHECK_DIGEST(kShake128);
  CHECK_OK(pqc_sha3(kPqcSha3_256, PQC_NO_IN, room_for(32)));
  CHECK_DIGEST(kSha3_256Empty);
  CHECK_OK(pqc_sha3(kPqcSha3_512, PQC_IN(kMessage), room_for(64)));
  CHECK_DIGEST(kSha3_512);
  CHECK_OK(pqc_sha3(kPqcShake256, (pqc_in_t){kMessage, 2048}, room_for(sizeof(kShake256))));
  CHECK_DIGEST(kShake256);
  CHECK_OK(pqc_sha3(kPqcShake256, PQC_NO_IN, PQC_NO_OUT));
  CHECK_OK(pqc_sha3(kPqcSha3_224, PQC_IN(kShortMessage), room_for(28)));
  CHECK_DIGEST(kSha3_224);
  CHECK_OK(pqc_sha3(kPqcSha3_384, PQC_IN(kMessage), room_for(48)));
  CHECK_DIGEST(kSha3_384);
}

static void hash_in_growing_pieces(void) {
  CHECK_OK(pqc_sha3_init(kPqcSha3_512, 64, PQC_NO_IN));
  for (size_t at = 0, len = 0; at < sizeof(kMessage); at += len) {
    len = size_min(len + len / 2 + 1, sizeof(kMessage) - at);
    CHECK_OK(pqc_sha3_update((pqc_in_t){kMessage + at, len}));
  }
  CHECK_STATUS(pqc_sha3_final(room_for(32)), kPqcErrLength);
  CHECK_OK(pqc_sha3_final(room_for(64)));
  CHECK_DIGEST(kSha3_512);
}

static void checked_transfers_give_the_same(void) {
  pqc_set_checked_transfers(true);
  test_mark(digest, 64);
  hash_in_growing_pieces();
  pqc_set_checked_transfers(false);
}

static void bad_calls_are_refused(void) {
  CHECK_STATUS(pqc_sha3(0, PQC_NO_IN, room_for(32)), kPqcErrArgument);
  CHECK_STATUS(pqc_sha3(7, PQC_NO_IN, room_for(32)), kPqcErrArgument);
  CHECK_STATUS(pqc_sha3(kPqcSha3_256, PQC_NO_IN, room_for(64)), kPqcErrLength);
  CHECK_STATUS(pqc_sha3(kPqcSha3_224, PQC_NO_IN, room_for(32)), kPqcErrLength);
  CHECK_STATUS(pqc_sha3(kPqcSha3_256, (pqc_in_t){NULL, 1}, room_for(32)), kPqcErrArgument);
  CHECK_STATUS(pqc_sha3(kPqcShake128, PQC_NO_IN, (pqc_out_t){NULL, 1}), kPqcErrArgument);
  CHECK_STATUS(pqc_sha3_update(PQC_IN(kMessage)), kPqcErrSequence);
  CHECK_STATUS(pqc_sha3_final(room_for(32)), kPqcErrSequence);
}

int main(void) {
  RUN(each_function_gives_its_known_answer);
  RUN(hash_in_growing_pieces);
  RUN(checked_transfers_give_the_same);
  RUN(bad_calls_are_refused);
  return 0;
}
