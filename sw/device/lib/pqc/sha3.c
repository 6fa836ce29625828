// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/sha3.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/stream.h"

OTBN_DECLARE_IMAGE(sha3);
OTBN_DECLARE_ADDR(sha3, mode);
OTBN_DECLARE_ADDR(sha3, status);
OTBN_DECLARE_ADDR(sha3, msg);
OTBN_DECLARE_ADDR(sha3, msg_len);
OTBN_DECLARE_ADDR(sha3, msg_next);
OTBN_DECLARE_ADDR(sha3, digest);
OTBN_DECLARE_ADDR(sha3, digest_len);

#define ADDR(symbol) OTBN_ADDR(sha3, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(sha3);
static const job_app_t kApp = {JOB_MESSAGE_APP(sha3, &kImage)};

/** The length of the pending operation's digest. */
static size_t pending_len;

pqc_status_t pqc_sha3_load(void) { return pqc_job_preload(&kApp); }

static pqc_status_t begin(pqc_sha3_function_t function, size_t digest_len, pqc_in_t piece,
                          bool more) {
  static const struct {
    uint8_t operation;
    uint8_t fixed_len;
  } kFunctions[] = {
      [kPqcSha3_256] = {ABI_OP_SHA3_256, 32}, [kPqcSha3_512] = {ABI_OP_SHA3_512, 64},
      [kPqcSha3_224] = {ABI_OP_SHA3_224, 28}, [kPqcSha3_384] = {ABI_OP_SHA3_384, 48},
      [kPqcShake128] = {ABI_OP_SHAKE128, 0},  [kPqcShake256] = {ABI_OP_SHAKE256, 0},
  };
  if (function < kPqcSha3_256 || (size_t)function >= ARRAYSIZE(kFunctions)) {
    return kPqcErrArgument;
  }
  if (kFunctions[function].fixed_len != 0 && kFunctions[function].fixed_len != digest_len) {
    return kPqcErrLength;
  }
  PQC_TRY(JOB_CHECK(piece, piece.len));
  PQC_TRY(pqc_job_open(&kApp, kFunctions[function].operation));
  pending_len = digest_len;
  pqc_job_write_word(ADDR(digest_len), digest_len);
  return pqc_stream_begin(&kApp, piece, more);
}

/** Reads the digest, for which OTBN pauses after each full buffer but the last. */
static pqc_status_t read_digest(pqc_out_t rest) {
  size_t used = size_min(rest.len, ABI_MSG_CHUNK);
  while (rest.len > ABI_MSG_CHUNK) {
    PQC_TRY(pqc_job_wait(kJobPaused));
    pqc_job_read(ADDR(digest), (pqc_out_t){rest.data, ABI_MSG_CHUNK});
    rest.data += ABI_MSG_CHUNK;
    rest.len -= ABI_MSG_CHUNK;
    PQC_TRY(pqc_job_run());
  }
  return pqc_job_finish(&(job_output_t){ADDR(digest), used, rest, true}, 1);
}

static pqc_status_t finish(pqc_out_t digest) {
  pqc_status_t status = read_digest(digest);
  if (status != kPqcOk) {
    memory_erase(digest.data, digest.len);
  }
  return status;
}

pqc_status_t pqc_sha3(pqc_sha3_function_t function, pqc_in_t message, pqc_out_t digest) {
  PQC_TRY(JOB_CHECK(digest, digest.len));
  PQC_TRY(begin(function, digest.len, message, false));
  return finish(digest);
}

pqc_status_t pqc_sha3_init(pqc_sha3_function_t function, size_t digest_len, pqc_in_t piece) {
  return begin(function, digest_len, piece, true);
}

pqc_status_t pqc_sha3_update(pqc_in_t piece) { return pqc_stream_update(&kApp, piece); }

pqc_status_t pqc_sha3_feed(pqc_in_t *rest) { return pqc_stream_feed(&kApp, rest); }

pqc_status_t pqc_sha3_final(pqc_out_t digest) {
  if (pqc_job_pending(&kApp, kJobPaused) == 0) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(digest, pending_len));
  PQC_TRY(pqc_stream_end(&kApp));
  return finish(digest);
}
