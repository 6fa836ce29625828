// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. Feeds a message to the open job. Pieces gather in the application's own buffer, which
// goes to OTBN when it is full and more follows, so the host needs no buffer of its own.

#ifndef SW_DEVICE_LIB_PQC_STREAM_H_
#define SW_DEVICE_LIB_PQC_STREAM_H_

#include "sw/device/lib/pqc/job.h"

/**
 * Starts the job on the beginning of its message. With `more`, it returns with OTBN paused;
 * otherwise that was the whole message, and OTBN is running.
 */
PQC_RESULT pqc_stream_begin(const job_app_t *app, pqc_in_t piece, bool more);

/** Adds a piece. A bad piece, or no paused job of `app`, is refused with the job left as it is. */
PQC_RESULT pqc_stream_update(const job_app_t *app, pqc_in_t piece);

/** The same without waiting: takes what the buffer has room for now, and leaves the rest. */
PQC_RESULT pqc_stream_feed(const job_app_t *app, pqc_in_t *rest);

/** Ends the message of the paused job, and leaves OTBN running. */
PQC_RESULT pqc_stream_end(const job_app_t *app);

#endif  // SW_DEVICE_LIB_PQC_STREAM_H_
