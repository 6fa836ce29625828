// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. How the otcrypto calls begin and end.

#ifndef SW_DEVICE_LIB_PQC_OTCRYPTO_CALLS_H_
#define SW_DEVICE_LIB_PQC_OTCRYPTO_CALLS_H_

#include "sw/device/lib/crypto/impl/status.h"
#include "sw/device/lib/crypto/include/integrity.h"
#include "sw/device/lib/pqc/pqc.h"

#ifdef OTCRYPTO_DISABLE_NULL_CHECKS
#define IS_NULL(pointer) ((void)(pointer), false)
#else
#define IS_NULL(pointer) ((pointer) == NULL)
#endif

/** Whether a pointer to a buffer or a key, or the pointer to its bytes, is null. */
#define LACKS(pointer, bytes) (IS_NULL(pointer) || IS_NULL((pointer)->bytes))

/**
 * Comes first in a first half. OpenTitan lets a caller start anew without the second half of its
 * last call, so this drops such an operation, once OTBN is done with it.
 */
void pqc_otcrypto_begin(void);

/** Names what the operation that has just started keeps in RAM. It is erased when that ends. */
void pqc_otcrypto_keep(pqc_out_t secrets);

/** The nearest of OpenTitan's statuses. */
otcrypto_status_t pqc_otcrypto_status(pqc_status_t status);

/** What a first half returns. */
otcrypto_status_t pqc_otcrypto_started(pqc_status_t status);

/** What a second half returns. An error ends the operation and wipes DMEM, as in OpenTitan. */
otcrypto_status_t pqc_otcrypto_finished(pqc_status_t status);

#endif  // SW_DEVICE_LIB_PQC_OTCRYPTO_CALLS_H_
