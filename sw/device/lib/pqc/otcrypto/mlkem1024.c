// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OpenTitan's ML-KEM-1024 calls, on the masked image. Its key blob is a kPqcKeyMaskedExpanded.

#include "sw/device/lib/crypto/include/mlkem.h"
#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/masked_mlkem.h"
#include "sw/device/lib/pqc/otcrypto/calls.h"

#define SET kPqcMlkem1024
#define IN(words, len) ((pqc_in_t){(const uint8_t *)(words), (len)})
#define OUT(words, len) ((pqc_out_t){(uint8_t *)(words), (len)})

enum { kBlobBytes = PQC_MASKED_MLKEM_DK_BYTES(SET), kSharesBytes = PQC_SHARED_BYTES(32) };

otcrypto_status_t otcrypto_mlkem1024_keygen_async_start(void) {
  pqc_otcrypto_begin();
  return pqc_otcrypto_started(pqc_masked_mlkem_keygen_start(SET));
}

static pqc_status_t take_pair(otcrypto_unblinded_key_t *pk, otcrypto_blinded_key_t *sk) {
  if (LACKS(pk, key) || LACKS(sk, keyblob)) {
    return kPqcErrArgument;
  }
  PQC_TRY(pqc_masked_mlkem_keygen_finalize(PQC_NO_OUT, OUT(pk->key, kOtcryptoMlkem1024PkBytes),
                                           OUT(sk->keyblob, kBlobBytes)));
  sk->checksum = otcrypto_integrity_blinded_checksum(sk);
  return kPqcOk;
}

otcrypto_status_t otcrypto_mlkem1024_keygen_async_finalize(otcrypto_unblinded_key_t *pk,
                                                           otcrypto_blinded_key_t *sk) {
  return pqc_otcrypto_finished(take_pair(pk, sk));
}

otcrypto_status_t otcrypto_mlkem1024_keygen(otcrypto_unblinded_key_t *pk,
                                            otcrypto_blinded_key_t *sk) {
  HARDENED_TRY(otcrypto_mlkem1024_keygen_async_start());
  return otcrypto_mlkem1024_keygen_async_finalize(pk, sk);
}

/** Ends a second half. OpenTitan's callers expect the secret whole, so this is unprotected. */
static otcrypto_status_t give_secret(pqc_status_t status, pqc_out_t shares,
                                     otcrypto_blinded_key_t *ss) {
  if (status == kPqcOk) {
    status = pqc_join(pqc_as_in(shares), OUT(ss->keyblob, kOtcryptoMlkem1024SharedSecretBytes));
    ss->checksum = otcrypto_integrity_blinded_checksum(ss);
  }
  memory_erase(shares.data, shares.len);
  return pqc_otcrypto_finished(status);
}

otcrypto_status_t otcrypto_mlkem1024_encaps_async_start(const otcrypto_unblinded_key_t *pk,
                                                        const otcrypto_const_word32_buf_t *m) {
  if (LACKS(pk, key) || LACKS(m, data)) {
    return pqc_otcrypto_started(kPqcErrArgument);
  }
  pqc_otcrypto_begin();
  uint8_t shares[kSharesBytes];
  pqc_status_t status = pqc_split(IN(m->data, PQC_MLKEM_M_BYTES), PQC_OUT(shares));
  if (status == kPqcOk) {
    status = pqc_masked_mlkem_encaps_derand_start(SET, IN(pk->key, kOtcryptoMlkem1024PkBytes),
                                                  PQC_IN(shares));
  }
  memory_erase(shares, sizeof(shares));
  return pqc_otcrypto_started(status);
}

otcrypto_status_t otcrypto_mlkem1024_encaps_async_finalize(otcrypto_word32_buf_t *ct,
                                                           otcrypto_blinded_key_t *ss) {
  if (LACKS(ct, data) || LACKS(ss, keyblob)) {
    return pqc_otcrypto_finished(kPqcErrArgument);
  }
  uint8_t shares[kSharesBytes];
  pqc_status_t status =
      pqc_masked_mlkem_encaps_finalize(OUT(ct->data, kOtcryptoMlkem1024CtBytes), PQC_OUT(shares));
  return give_secret(status, PQC_OUT(shares), ss);
}

otcrypto_status_t otcrypto_mlkem1024_encaps(const otcrypto_unblinded_key_t *pk,
                                            const otcrypto_const_word32_buf_t *m,
                                            otcrypto_word32_buf_t *ct, otcrypto_blinded_key_t *ss) {
  HARDENED_TRY(otcrypto_mlkem1024_encaps_async_start(pk, m));
  return otcrypto_mlkem1024_encaps_async_finalize(ct, ss);
}

otcrypto_status_t otcrypto_mlkem1024_decaps_async_start(const otcrypto_blinded_key_t *sk,
                                                        const otcrypto_const_word32_buf_t *ct) {
  if (LACKS(sk, keyblob) || LACKS(ct, data)) {
    return pqc_otcrypto_started(kPqcErrArgument);
  }
  pqc_otcrypto_begin();
  const pqc_key_t key = {kPqcKeyMaskedExpanded, IN(sk->keyblob, kBlobBytes)};
  return pqc_otcrypto_started(
      pqc_masked_mlkem_decaps_start(SET, &key, IN(ct->data, kOtcryptoMlkem1024CtBytes), false));
}

otcrypto_status_t otcrypto_mlkem1024_decaps_async_finalize(otcrypto_blinded_key_t *ss) {
  if (LACKS(ss, keyblob)) {
    return pqc_otcrypto_finished(kPqcErrArgument);
  }
  uint8_t shares[kSharesBytes];
  pqc_status_t status = pqc_masked_mlkem_decaps_finalize(PQC_OUT(shares), NULL, PQC_NO_OUT);
  return give_secret(status, PQC_OUT(shares), ss);
}

otcrypto_status_t otcrypto_mlkem1024_decaps(const otcrypto_blinded_key_t *sk,
                                            const otcrypto_const_word32_buf_t *ct,
                                            otcrypto_blinded_key_t *ss) {
  HARDENED_TRY(otcrypto_mlkem1024_decaps_async_start(sk, ct));
  return otcrypto_mlkem1024_decaps_async_finalize(ss);
}
