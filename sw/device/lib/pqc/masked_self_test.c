// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_self_test.h"

#include "sw/device/lib/pqc/masked_mldsa.h"
#include "sw/device/lib/pqc/masked_mlkem.h"
#include "sw/device/lib/pqc/self_test_checks.h"

/** Compares a shared secret, and erases it, so that the next result cannot pass on this one. */
static pqc_status_t expect_shares(pqc_out_t shares, const uint32_t *answer) {
  uint8_t ss[PQC_MLKEM_SS_BYTES];
  PQC_TRY(pqc_join(pqc_as_in(shares), PQC_OUT(ss)));
  memory_erase(shares.data, shares.len);
  return expect(ss, answer);
}

static pqc_status_t test_mlkem(pqc_out_t ek, pqc_out_t dk, pqc_out_t refreshed, pqc_out_t ct) {
  pqc_key_t key = {kPqcKeyMaskedExpanded, pqc_as_in(dk)};
  uint8_t seed[PQC_SHARED_BYTES(PQC_MLKEM_SEED_BYTES)];
  uint8_t m[PQC_SHARED_BYTES(PQC_MLKEM_M_BYTES)];
  uint8_t ss[PQC_SHARED_BYTES(PQC_MLKEM_SS_BYTES)];
  PQC_TRY(pqc_split(input(PQC_MLKEM_SEED_BYTES), PQC_OUT(seed)));
  PQC_TRY(pqc_split(input(PQC_MLKEM_M_BYTES), PQC_OUT(m)));
  PQC_TRY(pqc_masked_mlkem_keygen_derand(kPqcMlkem512, PQC_IN(seed), ek, dk));
  PQC_TRY(pqc_masked_mlkem_encaps_derand(kPqcMlkem512, pqc_as_in(ek), PQC_IN(m), ct, PQC_OUT(ss)));
  PQC_TRY(expect_shares(PQC_OUT(ss), kSelfTestSharedSecret));
  PQC_TRY(pqc_masked_mlkem_decaps(kPqcMlkem512, &key, pqc_as_in(ct), PQC_OUT(ss), refreshed));
  PQC_TRY(expect_shares(PQC_OUT(ss), kSelfTestSharedSecret));
  key.bytes = pqc_as_in(refreshed);
  ct.data[0] ^= 1;
  PQC_TRY(pqc_masked_mlkem_decaps(kPqcMlkem512, &key, pqc_as_in(ct), PQC_OUT(ss), PQC_NO_OUT));
  return expect_shares(PQC_OUT(ss), kSelfTestRejectionSecret);
}

pqc_status_t pqc_masked_mlkem_self_test(pqc_masked_self_test_space_t *space) {
  return space == NULL
             ? kPqcErrArgument
             : verdict(test_mlkem(PQC_OUT(space->mlkem.ek), PQC_OUT(space->mlkem.dk),
                                  PQC_OUT(space->mlkem.refreshed), PQC_OUT(space->mlkem.ct)));
}

static pqc_status_t test_mldsa(pqc_out_t pk, pqc_out_t sk, pqc_out_t sig) {
  static const uint32_t kDeterministic[PQC_SHARED_BYTES(PQC_MLDSA_RND_BYTES) / 4] = {0};
  const pqc_key_t key = {kPqcKeyMaskedExpanded, pqc_as_in(sk)};
  const pqc_mldsa_message_t message = {PQC_IN(kSelfTestSignedMessage), PQC_NO_IN,
                                       kPqcMldsaInternal};
  uint8_t seed[PQC_SHARED_BYTES(PQC_MLDSA_SEED_BYTES)];
  PQC_TRY(pqc_split(PQC_IN(kSelfTestSigningSeed), PQC_OUT(seed)));
  PQC_TRY(pqc_masked_mldsa_keygen_derand(kPqcMldsa44, PQC_IN(seed), pk, sk));
  PQC_TRY(pqc_masked_mldsa_sign_derand(kPqcMldsa44, &key, &message, PQC_IN(kDeterministic), sig,
                                       PQC_NO_OUT));
  PQC_TRY(expect(sig.data, kSelfTestCommitmentHash));
  hardened_bool_t valid;
  return pqc_mldsa_verify(kPqcMldsa44, pqc_as_in(pk), &message, pqc_as_in(sig), &valid);
}

pqc_status_t pqc_masked_mldsa_self_test(pqc_masked_self_test_space_t *space) {
  return space == NULL ? kPqcErrArgument
                       : verdict(test_mldsa(PQC_OUT(space->mldsa.pk), PQC_OUT(space->mldsa.sk),
                                            PQC_OUT(space->mldsa.sig)));
}

pqc_status_t pqc_masked_self_test(pqc_masked_self_test_space_t *space) {
  PQC_TRY(pqc_masked_mlkem_self_test(space));
  return pqc_masked_mldsa_self_test(space);
}
