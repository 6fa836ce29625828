// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. What the signature schemes do alike: check a message, and give a verdict.

#ifndef SW_DEVICE_LIB_PQC_SIGNATURE_H_
#define SW_DEVICE_LIB_PQC_SIGNATURE_H_

#include "sw/device/lib/pqc/job.h"

/**
 * Checks a message, of which `more` may follow, and adds its form to a mode word.
 *
 * @param form One of pqc_mldsa_form_t.
 */
PQC_RESULT pqc_signature_check_message(pqc_in_t bytes, pqc_in_t context, uint32_t form, bool more,
                                       uint32_t *mode);

/** Sets a caller's verdict to false, which is the first thing that a verification does. */
PQC_RESULT pqc_signature_presume_invalid(hardened_bool_t *valid);

/**
 * Keeps the `words` words of `bytes` in `claimed`, for a value that OTBN is to compute again at
 * `addr`. Fills that place with their complement, since whatever lay there could match if OTBN
 * rejects the signature before it writes its own.
 */
void pqc_signature_claim(otbn_addr_t addr, uint32_t *claimed, const uint8_t *bytes, size_t words);

/** True only if the application's status is STATUS_OK and the words at `addr` are as claimed. */
hardened_bool_t pqc_signature_verdict(const job_app_t *app, otbn_addr_t addr,
                                      const uint32_t *claimed, size_t words);

#endif  // SW_DEVICE_LIB_PQC_SIGNATURE_H_
