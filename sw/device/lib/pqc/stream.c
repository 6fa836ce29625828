// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/stream.h"

#include "sw/device/lib/base/memory.h"

/** How many bytes wait in the application's buffer. */
static size_t filled;

/** Hands over the buffer. Unless that ends the message, waits until it can be filled again. */
static pqc_status_t send(const job_app_t *app, bool more) {
  pqc_job_pad(app->msg, filled);
  pqc_job_write_word(app->msg_len, filled);
  pqc_job_write_word(app->msg_next, more ? ABI_NEXT_MORE : ABI_NEXT_LAST);
  filled = 0;
  PQC_TRY(pqc_job_run());
  return more ? pqc_job_wait(kJobPaused) : kPqcOk;
}

/** Fills the word in which the last piece ended, as far as `piece` reaches. Returns the rest. */
static pqc_in_t fill_word(const job_app_t *app, pqc_in_t piece) {
  size_t begun = filled % 4;
  if (begun == 0 || piece.len == 0) {
    return piece;
  }
  size_t len = size_min(piece.len, 4 - begun);
  otbn_addr_t addr = app->msg + filled - begun;
  uint8_t word[4];
  pqc_job_read(addr, (pqc_out_t){word, begun});
  word_to_bytes(word_from_bytes(piece.data, len), word + begun, len);
  pqc_job_write(addr, (pqc_in_t){word, begun + len});
  memory_erase(word, sizeof(word));
  filled += len;
  return (pqc_in_t){piece.data + len, piece.len - len};
}

/** Adds a piece that is empty or begins a word. */
static pqc_status_t append(const job_app_t *app, pqc_in_t piece) {
  while (piece.len > 0) {
    if (filled == ABI_MSG_CHUNK) {
      PQC_TRY(send(app, true));
    }
    size_t len = size_min(piece.len, ABI_MSG_CHUNK - filled);
    pqc_job_write(app->msg + filled, (pqc_in_t){piece.data, len});
    filled += len;
    piece.data += len;
    piece.len -= len;
  }
  return kPqcOk;
}

pqc_status_t pqc_stream_begin(const job_app_t *app, pqc_in_t piece, bool more) {
  filled = 0;
  PQC_TRY(append(app, piece));
  return send(app, more);
}

pqc_status_t pqc_stream_update(const job_app_t *app, pqc_in_t piece) {
  if (pqc_job_pending(app, kJobPaused) == 0) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(piece, piece.len));
  PQC_TRY(pqc_job_return());
  PQC_TRY(append(app, fill_word(app, piece)));
  pqc_job_leave();
  return kPqcOk;
}

pqc_status_t pqc_stream_end(const job_app_t *app) {
  PQC_TRY(pqc_job_return());
  return send(app, false);
}
