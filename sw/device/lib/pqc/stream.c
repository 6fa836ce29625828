// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/stream.h"

#include "sw/device/lib/otbn/bytes.h"

/** How many bytes wait in the application's buffer. */
static size_t filled;

/** Describes the buffer to the application, which is to be started or resumed next. */
static void hand_over(const job_app_t *app, bool more) {
  pqc_job_pad(app->msg, filled);
  pqc_job_write_word(app->msg_len, filled);
  pqc_job_write_word(app->msg_next, more ? ABI_NEXT_MORE : ABI_NEXT_LAST);
  filled = 0;
}

/** Sends the buffer. Unless that ends the message, waits until it can be filled again. */
static pqc_status_t send(const job_app_t *app, bool more) {
  hand_over(app, more);
  PQC_TRY(pqc_job_run());
  return more ? pqc_job_wait(kJobPaused) : kPqcOk;
}

/** Moves what fits of `rest` into the buffer. Returns whether any is left. */
static inline __attribute__((always_inline)) bool fill_buffer(const job_app_t *app,
                                                              pqc_in_t *rest) {
  size_t len = size_min(rest->len, ABI_MSG_CHUNK - filled);
  if (len > 0) {
    pqc_job_write(app->msg + filled, (pqc_in_t){rest->data, len});
    filled += len;
    rest->data += len;
    rest->len -= len;
  }
  return rest->len > 0;
}

static pqc_status_t append(const job_app_t *app, pqc_in_t piece) {
  while (fill_buffer(app, &piece)) {
    PQC_TRY(send(app, true));
  }
  return kPqcOk;
}

pqc_status_t pqc_stream_begin(const job_app_t *app, pqc_in_t piece, bool more) {
  filled = 0;
  PQC_TRY(append(app, piece));
  return send(app, more);
}

static inline __attribute__((always_inline)) pqc_status_t check_piece(const job_app_t *app,
                                                                      const pqc_in_t *piece) {
  if (pqc_job_pending(app, kJobPaused) == 0) {
    return kPqcErrSequence;
  }
  return piece == NULL ? kPqcErrArgument : JOB_CHECK(*piece, piece->len);
}

pqc_status_t pqc_stream_update(const job_app_t *app, pqc_in_t piece) {
  PQC_TRY(check_piece(app, &piece));
  PQC_TRY(pqc_job_return());
  PQC_TRY(append(app, piece));
  pqc_job_leave();
  return kPqcOk;
}

pqc_status_t pqc_stream_feed(const job_app_t *app, pqc_in_t *rest) {
  PQC_TRY(check_piece(app, rest));
  if (!pqc_is_done()) {
    return kPqcOk;
  }
  PQC_TRY(pqc_job_return());
  if (!fill_buffer(app, rest)) {
    pqc_job_leave();
    return kPqcOk;
  }
  hand_over(app, true);
  return pqc_job_run_to_pause();
}

pqc_status_t pqc_stream_end(const job_app_t *app) {
  PQC_TRY(pqc_job_return());
  return send(app, false);
}
