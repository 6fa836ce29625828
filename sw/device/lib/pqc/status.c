// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/pqc.h"

// A status that the switch lacks is an error, although there is a default.
#pragma GCC diagnostic error "-Wswitch-enum"

#define NAME(status) \
  case status:       \
    return #status

const char *pqc_status_name(pqc_status_t status) {
  switch (status) {
    NAME(kPqcOk);
    NAME(kPqcErrArgument);
    NAME(kPqcErrLength);
    NAME(kPqcErrContext);
    NAME(kPqcErrKey);
    NAME(kPqcErrSignature);
    NAME(kPqcErrNoSideloadKey);
    NAME(kPqcErrEntropy);
    NAME(kPqcErrGaveUp);
    NAME(kPqcErrBusy);
    NAME(kPqcErrSequence);
    NAME(kPqcErrReplaced);
    NAME(kPqcErrTransfer);
    NAME(kPqcErrTimeout);
    NAME(kPqcErrFault);
    NAME(kPqcErrLocked);
    NAME(kPqcErrMessageChanged);
    NAME(kPqcErrUnsupported);
    default:
      return "not a status";
  }
}
