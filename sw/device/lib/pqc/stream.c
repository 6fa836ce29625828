// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/stream.h"

#include "sw/device/lib/base/memory.h"

/** How many bytes wait in the application's buffer. */
static size_t filled;

/** Hands over the buffer. Unless that ends the message, waits until it can be filled again. */
static pqc_status_t send(const job_app_t *app, bool more) {
  job_pad(app->msg, filled);
  job_write_word(app->msg_len, filled);
  job_write_word(app->msg_next, more ? ABI_NEXT_MORE : ABI_NEXT_LAST);
  filled = 0;
  PQC_TRY(job_run());
  return more ? job_wait(kJobPaused) : kPqcOk;
}

/** Adds at most the rest of a word, of which `begun` bytes are in DMEM already. */
static void extend_word(otbn_addr_t addr, size_t begun, pqc_in_t piece) {
  uint8_t word[4];
  job_read(addr, (pqc_out_t){word, begun});
  word_to_bytes(word_from_bytes(piece.data, piece.len), word + begun, piece.len);
  job_write(addr, (pqc_in_t){word, begun + piece.len});
  memory_erase(word, sizeof(word));
}

static pqc_status_t append(const job_app_t *app, pqc_in_t piece) {
  while (piece.len > 0) {
    if (filled == ABI_MSG_CHUNK) {
      PQC_TRY(send(app, true));
    }
    size_t begun = filled % 4;
    size_t len = size_min(piece.len, begun == 0 ? ABI_MSG_CHUNK - filled : 4 - begun);
    otbn_addr_t addr = app->msg + filled - begun;
    if (begun == 0) {
      job_write(addr, (pqc_in_t){piece.data, len});
    } else {
      extend_word(addr, begun, (pqc_in_t){piece.data, len});
    }
    filled += len;
    piece.data += len;
    piece.len -= len;
  }
  return kPqcOk;
}

pqc_status_t stream_begin(const job_app_t *app, pqc_in_t piece, bool more) {
  filled = 0;
  PQC_TRY(append(app, piece));
  return send(app, more);
}

pqc_status_t stream_update(const job_app_t *app, pqc_in_t piece) {
  if (job_pending(app, kJobPaused) == 0) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(piece, piece.len));
  PQC_TRY(job_return());
  PQC_TRY(append(app, piece));
  job_leave();
  return kPqcOk;
}

pqc_status_t stream_end(const job_app_t *app) {
  PQC_TRY(job_return());
  return send(app, false);
}
