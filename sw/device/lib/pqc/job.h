// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. A job is one run of an application, and owns OTBN from pqc_job_open() until it ends:
//
//   free --open--> loading --run--> running --wait--> ended --close--> free
//                                    ^   |wait
//                                 run|   v
//                                    paused
//
// A function that returns an error has ended the job and cleaned up, unless it says otherwise.

#ifndef SW_DEVICE_LIB_PQC_JOB_H_
#define SW_DEVICE_LIB_PQC_JOB_H_

#include "sw/device/lib/otbn/image.h"
#include "sw/device/lib/pqc/abi.h"
#include "sw/device/lib/pqc/pqc.h"

/** An application and its control words. One that takes no message leaves the last three zero. */
typedef struct job_app {
  const otbn_plain_app_t *image;
  /** What selects the application, in an image that holds several. */
  uint32_t mode_flags;
  otbn_addr_t mode;
  otbn_addr_t status;
  otbn_addr_t msg;
  otbn_addr_t msg_len;
  otbn_addr_t msg_next;
} job_app_t;

/** The members of a job_app_t for an application, and those for one that takes a message too. */
#define JOB_APP(app, its_image) \
  .image = (its_image), .mode = OTBN_ADDR(app, mode), .status = OTBN_ADDR(app, status)
#define JOB_MESSAGE_APP(app, its_image)                                                    \
  JOB_APP(app, its_image), .msg = OTBN_ADDR(app, msg), .msg_len = OTBN_ADDR(app, msg_len), \
      .msg_next = OTBN_ADDR(app, msg_next)

typedef enum job_phase {
  kJobFree = 0,
  kJobLoading,
  kJobRunning,
  kJobPaused,
  /** Running towards a pause. To pqc_job_pending() and pqc_job_return(), it is paused. */
  kJobPausing,
  kJobEnded,
  /** A wait ran out, and DMEM has still to be wiped. */
  kJobAbandoned,
} job_phase_t;

/** A result in DMEM. It is read unless `to` is left out, and erased if it is secret. */
typedef struct job_output {
  otbn_addr_t addr;
  size_t len;
  pqc_out_t to;
  bool secret;
} job_output_t;

/** Checks a caller's buffer that must have `expected` bytes. */
static inline pqc_status_t pqc_job_check(const uint8_t *data, size_t len, size_t expected) {
  if (len != expected) {
    return kPqcErrLength;
  }
  return data != NULL || len == 0 ? kPqcOk : kPqcErrArgument;
}

#define JOB_CHECK(buffer, expected) pqc_job_check((buffer).data, (buffer).len, (expected))
#define JOB_LEFT_OUT(buffer) ((buffer).data == NULL && (buffer).len == 0)

/** Claims OTBN, loads the application unless it is resident, and writes the mode word. */
PQC_RESULT pqc_job_open(const job_app_t *app, uint32_t mode);

/** Opens a job and closes it again, which leaves its application resident. */
PQC_RESULT pqc_job_preload(const job_app_t *app);

/** The mode word of a pending job of `app` in `phase`, or 0 if there is no such job. */
uint32_t pqc_job_pending(const job_app_t *app, job_phase_t phase);

// Transfers, while OTBN is stopped. The next pqc_job_run() or pqc_job_close() reports a failure.
// Bytes move at any address. A write keeps what lies before them in their first word, and zeroes
// what lies after them in their last.

void pqc_job_write(otbn_addr_t addr, pqc_in_t bytes);
void pqc_job_write_word(otbn_addr_t addr, uint32_t word);
void pqc_job_read(otbn_addr_t addr, pqc_out_t bytes);
void pqc_job_erase(otbn_addr_t addr, size_t len);

/** Completes with zeros the row in which a buffer of `len` bytes ends. */
void pqc_job_pad(otbn_addr_t addr, size_t len);

/** Writes a whole input, padded. */
void pqc_job_input(otbn_addr_t addr, pqc_in_t bytes);

/** Starts or resumes OTBN. */
PQC_RESULT pqc_job_run(void);

/** Resumes OTBN, and leaves the wait for its next pause to pqc_job_return(). */
PQC_RESULT pqc_job_run_to_pause(void);

/** Sleeps until OTBN stops, which must be in `phase`: paused, or ended with STATUS_OK. */
PQC_RESULT pqc_job_wait(job_phase_t phase);

/** Bracket the time for which a paused job is in the hands of the library's caller. */
void pqc_job_leave(void);
PQC_RESULT pqc_job_return(void);

/** Gives up OTBN, with the application resident. An error voids what pqc_job_read() gave. */
PQC_RESULT pqc_job_close(void);

/** Wipes what the job that has just closed left in DMEM. Returns `cause`, unless that fails. */
PQC_RESULT pqc_job_discard(pqc_status_t cause);

/** Waits for the end of the run, takes its results and closes the job. */
PQC_RESULT pqc_job_finish(const job_output_t *outputs, size_t count);

#endif  // SW_DEVICE_LIB_PQC_JOB_H_
