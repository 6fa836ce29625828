// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Secrets in two shares, as the masked calls take and give them, and conversions to and from the
// standards' byte strings. docs/firmware.md is the guide.
//
// A seed, m, rnd or shared secret is share 0 and then share 1, whose XOR is its value.
//
// Warning: splitting and joining are NOT protected against power analysis, since the whole secret
// passes through the processor. Do them once, where no attacker can measure, or not at all. The
// masks come from otbn_platform_random_word(). An input and an output do not overlap.

#ifndef SW_DEVICE_LIB_PQC_SHARES_H_
#define SW_DEVICE_LIB_PQC_SHARES_H_

#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The length of both shares of a secret of `len` bytes. */
#define PQC_SHARED_BYTES(len) (2u * (len))

/**
 * A masked dk: two shares mod q of dk_PKE, each packed like it; ek; H(ek); two XOR shares of z.
 */
#define PQC_MASKED_MLKEM_DK_BYTES(set) (1152u * (set) + 128)

/**
 * A masked sk: the standard's rho, K, tr, s1, s2 and t0, where K, s1 and s2 are each two XOR
 * shares. For ML-DSA-87 that is OpenTitan's key blob.
 */
#define PQC_MASKED_MLDSA_SK_BYTES(set) (2 * PQC_MLDSA_SK_BYTES(set) - 96u - 416u * (set))

/** Unprotected: a secret of any length, to and from its XOR shares. */
PQC_RESULT pqc_split(pqc_in_t secret, pqc_out_t shares);
PQC_RESULT pqc_join(pqc_in_t shares, pqc_out_t secret);

/** Unprotected: an expanded key, to and from the form kPqcKeyMaskedExpanded. */
PQC_RESULT pqc_mlkem_split_key(pqc_mlkem_set_t set, pqc_in_t dk, pqc_out_t masked);
PQC_RESULT pqc_mlkem_join_key(pqc_mlkem_set_t set, pqc_in_t masked, pqc_out_t dk);
PQC_RESULT pqc_mldsa_split_key(pqc_mldsa_set_t set, pqc_in_t sk, pqc_out_t masked);
PQC_RESULT pqc_mldsa_join_key(pqc_mldsa_set_t set, pqc_in_t masked, pqc_out_t sk);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_SHARES_H_
