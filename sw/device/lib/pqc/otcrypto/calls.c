// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/otcrypto/calls.h"

#include "sw/device/lib/crypto/include/config.h"
#include "sw/device/lib/otbn/bytes.h"

/** Whether the pending operation is that of an otcrypto call. */
static bool pending;

static pqc_out_t kept;

void pqc_otcrypto_keep(pqc_out_t secrets) { kept = secrets; }

static void erase_kept(void) {
  memory_erase(kept.data, kept.len);
  kept = PQC_NO_OUT;
}

otcrypto_status_t pqc_otcrypto_status(pqc_status_t status) {
  switch (status) {
    case kPqcOk:
      return (otcrypto_status_t){(int32_t)launder32(status)};
    case kPqcErrArgument:
    case kPqcErrLength:
    case kPqcErrContext:
    case kPqcErrKey:
    case kPqcErrSignature:
      return OTCRYPTO_BAD_ARGS;
    case kPqcErrBusy:
      return OTCRYPTO_ASYNC_INCOMPLETE;
    case kPqcErrUnsupported:
      return OTCRYPTO_NOT_IMPLEMENTED;
    case kPqcErrEntropy:
    case kPqcErrGaveUp:
    case kPqcErrSequence:
    case kPqcErrReplaced:
    case kPqcErrTimeout:
      return OTCRYPTO_RECOV_ERR;
    default:
      return OTCRYPTO_FATAL_ERR;
  }
}

void pqc_otcrypto_begin(void) {
  if (pending && pqc_is_done()) {
    erase_kept();
    // If this fails, so does what follows.
    pending = pqc_abort() != kPqcOk;
  }
}

otcrypto_status_t pqc_otcrypto_started(pqc_status_t status) {
  pending |= status == kPqcOk;
  return otcrypto_eval_exit(pqc_otcrypto_status(status));
}

otcrypto_status_t pqc_otcrypto_finished(pqc_status_t status) {
  if (pending && status != kPqcOk) {
    pqc_status_t aborted = pqc_abort();
    status = aborted == kPqcOk ? status : aborted;
  }
  erase_kept();
  pending = false;
  return otcrypto_eval_exit(pqc_otcrypto_status(status));
}
