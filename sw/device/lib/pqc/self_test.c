// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/self_test.h"

#include "sw/device/lib/pqc/self_test_checks.h"
#include "sw/device/lib/pqc/sha3.h"

// The shared secret depends on all of ek, and the rejection secret on all of the ciphertext.
static pqc_status_t test_mlkem(pqc_out_t ek, pqc_out_t dk, pqc_out_t ct) {
  const pqc_key_t key = {kPqcKeyExpanded, pqc_as_in(dk)};
  uint8_t ss[PQC_MLKEM_SS_BYTES];
  PQC_TRY(pqc_mlkem_keygen_derand(kPqcMlkem512, input(PQC_MLKEM_SEED_BYTES), ek, dk));
  PQC_TRY(pqc_mlkem_encaps_derand(kPqcMlkem512, pqc_as_in(ek), input(PQC_MLKEM_M_BYTES), ct,
                                  PQC_OUT(ss)));
  PQC_TRY(expect(ss, kSelfTestSharedSecret));
  memory_erase(ss, sizeof(ss));
  PQC_TRY(pqc_mlkem_decaps(kPqcMlkem512, &key, pqc_as_in(ct), PQC_OUT(ss)));
  PQC_TRY(expect(ss, kSelfTestSharedSecret));
  ct.data[0] ^= 1;
  PQC_TRY(pqc_mlkem_decaps(kPqcMlkem512, &key, pqc_as_in(ct), PQC_OUT(ss)));
  return expect(ss, kSelfTestRejectionSecret);
}

pqc_status_t pqc_mlkem_self_test(pqc_self_test_space_t *space) {
  if (space == NULL) {
    return kPqcErrArgument;
  }
  return verdict(
      test_mlkem(PQC_OUT(space->mlkem.ek), PQC_OUT(space->mlkem.dk), PQC_OUT(space->mlkem.ct)));
}

// The commitment hash depends on all of pk and on the mask, and verifying checks the rest.
static pqc_status_t test_mldsa(pqc_out_t pk, pqc_out_t sk, pqc_out_t sig) {
  const pqc_key_t key = {kPqcKeyExpanded, pqc_as_in(sk)};
  static const uint32_t kDeterministic[PQC_MLDSA_RND_BYTES / 4] = {0};
  pqc_mldsa_message_t message = {PQC_IN(kSelfTestSignedMessage), PQC_NO_IN, kPqcMldsaInternal};
  PQC_TRY(pqc_mldsa_keygen_derand(kPqcMldsa44, PQC_IN(kSelfTestSigningSeed), pk, sk));
  PQC_TRY(pqc_mldsa_sign_verified_derand(kPqcMldsa44, &key, pqc_as_in(pk), &message,
                                         PQC_IN(kDeterministic), sig));
  PQC_TRY(expect(sig.data, kSelfTestCommitmentHash));
  --message.bytes.len;
  hardened_bool_t valid;
  pqc_status_t status =
      pqc_mldsa_verify(kPqcMldsa44, pqc_as_in(pk), &message, pqc_as_in(sig), &valid);
  if (status == kPqcErrSignature && valid == kHardenedBoolFalse) {
    return kPqcOk;
  }
  return status == kPqcOk ? kPqcErrFault : status;
}

pqc_status_t pqc_mldsa_self_test(pqc_self_test_space_t *space) {
  if (space == NULL) {
    return kPqcErrArgument;
  }
  return verdict(
      test_mldsa(PQC_OUT(space->mldsa.pk), PQC_OUT(space->mldsa.sk), PQC_OUT(space->mldsa.sig)));
}

// Each function hashes the digest of the one before it.
pqc_status_t pqc_sha3_self_test(void) {
  uint8_t first[64];
  uint8_t second[200];  // more than a block of any function
  const pqc_out_t last = {first, 32};
  PQC_TRY(pqc_sha3(kPqcSha3_512, input(sizeof(first)), PQC_OUT(first)));
  PQC_TRY(pqc_sha3(kPqcShake128, PQC_IN(first), PQC_OUT(second)));
  PQC_TRY(pqc_sha3(kPqcShake256, PQC_IN(second), PQC_OUT(second)));
  PQC_TRY(pqc_sha3(kPqcSha3_384, PQC_IN(second), (pqc_out_t){first, 48}));
  PQC_TRY(pqc_sha3(kPqcSha3_224, PQC_IN(first), (pqc_out_t){first, 28}));
  PQC_TRY(pqc_sha3(kPqcSha3_256, PQC_IN(first), last));
  return expect(last.data, kSelfTestDigest);
}

pqc_status_t pqc_self_test(pqc_self_test_space_t *space) {
  PQC_TRY(pqc_sha3_self_test());
  PQC_TRY(pqc_mlkem_self_test(space));
  return pqc_mldsa_self_test(space);
}
