// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OpenTitan's calls for ML-DSA-87, which docs/otcrypto.md describes. In an OpenTitan tree, that
// tree's file at this path serves instead.

#ifndef SW_DEVICE_LIB_CRYPTO_INCLUDE_MLDSA_H_
#define SW_DEVICE_LIB_CRYPTO_INCLUDE_MLDSA_H_

#include "sw/device/lib/crypto/include/datatypes.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  kOtcryptoMldsa87PkBytes = 2592,
  kOtcryptoMldsa87PkWords = kOtcryptoMldsa87PkBytes / 4,
  /** rho, K twice, tr, s1 twice, s2 twice, t0. What comes twice is XOR shares, packed as in sk. */
  kOtcryptoMldsa87SkBytes = 6368,
  kOtcryptoMldsa87SkWords = kOtcryptoMldsa87SkBytes / 4,
  /** The standard's signature, and a zero byte. */
  kOtcryptoMldsa87SigBytes = 4628,
  kOtcryptoMldsa87SigWords = kOtcryptoMldsa87SigBytes / 4,
  kOtcryptoMldsa87CtxMaxBytes = 255,
  kOtcryptoMldsa87MsgMaxBytes = 8192,
};

typedef enum otcrypto_mldsa_sign_mode {
  kOtcryptoMldsaSignModeRnd = 0x7138777c,
  kOtcryptoMldsaSignModeDet = (int32_t)0x8accea7f,
} otcrypto_mldsa_sign_mode_t;

/** Bits 3:0 are the last byte of the function's OID, and bits 11:4 the length of its digest. */
typedef enum otcrypto_mldsa_hash_mode {
  kOtcryptoMldsaHashModePure = (int32_t)0xe4fd3000,
  kOtcryptoMldsaHashModeSha2_256 = (int32_t)0xdea7c201,
  kOtcryptoMldsaHashModeSha2_384 = 0x7c98e302,
  kOtcryptoMldsaHashModeSha2_512 = 0x3b329403,
  kOtcryptoMldsaHashModeSha3_224 = 0x4bc371c7,
  kOtcryptoMldsaHashModeSha3_256 = (int32_t)0x9456f208,
  kOtcryptoMldsaHashModeSha3_384 = (int32_t)0xc37e4309,
  kOtcryptoMldsaHashModeSha3_512 = 0x71cf840a,
  kOtcryptoMldsaHashModeShake128 = (int32_t)0xb7c8520b,
  /** Its digest has 32 bytes, where FIPS 204's vectors have 64. */
  kOtcryptoMldsaHashModeShake256 = 0x2f2d620c,
} otcrypto_mldsa_hash_mode_t;

/** Leaves both checksums to the caller. */
otcrypto_status_t otcrypto_mldsa87_keygen(otcrypto_unblinded_key_t *pk, otcrypto_blinded_key_t *sk);
otcrypto_status_t otcrypto_mldsa87_keygen_async_start(void);
otcrypto_status_t otcrypto_mldsa87_keygen_async_finalize(otcrypto_unblinded_key_t *pk,
                                                         otcrypto_blinded_key_t *sk);

/** Signs twice, and traps if the two differ. In a pre-hash mode too, `msg` is the whole message. */
otcrypto_status_t otcrypto_mldsa87_sign(const otcrypto_blinded_key_t *sk,
                                        const otcrypto_const_byte_buf_t *msg,
                                        const otcrypto_const_byte_buf_t *ctx,
                                        otcrypto_mldsa_hash_mode_t hash_mode,
                                        otcrypto_mldsa_sign_mode_t sign_mode,
                                        otcrypto_word32_buf_t *sig);
otcrypto_status_t otcrypto_mldsa87_sign_async_start(const otcrypto_blinded_key_t *sk,
                                                    const otcrypto_const_byte_buf_t *msg,
                                                    const otcrypto_const_byte_buf_t *ctx,
                                                    otcrypto_mldsa_hash_mode_t hash_mode,
                                                    otcrypto_mldsa_sign_mode_t sign_mode);

/** Signs once. */
otcrypto_status_t otcrypto_mldsa87_sign_async_finalize(otcrypto_word32_buf_t *sig);

/** Signs twice. It reads the key blob again, which must be as the first half found it. */
otcrypto_status_t otcrypto_mldsa87_double_sign_async_finalize(otcrypto_word32_buf_t *sig);

/** A signature is valid only if `*ok` is true. A malformed one gives bad arguments as well. */
otcrypto_status_t otcrypto_mldsa87_verify(const otcrypto_unblinded_key_t *pk,
                                          const otcrypto_const_byte_buf_t *msg,
                                          const otcrypto_const_byte_buf_t *ctx,
                                          const otcrypto_const_word32_buf_t *sig,
                                          otcrypto_mldsa_hash_mode_t hash_mode,
                                          hardened_bool_t *ok);
otcrypto_status_t otcrypto_mldsa87_verify_async_start(const otcrypto_unblinded_key_t *pk,
                                                      const otcrypto_const_byte_buf_t *msg,
                                                      const otcrypto_const_byte_buf_t *ctx,
                                                      const otcrypto_const_word32_buf_t *sig,
                                                      otcrypto_mldsa_hash_mode_t hash_mode);
otcrypto_status_t otcrypto_mldsa87_verify_async_finalize(const otcrypto_const_word32_buf_t *sig,
                                                         hardened_bool_t *ok);

/** These three give kOtcryptoStatusValueNotImplemented, as OpenTitan's do. */
otcrypto_status_t otcrypto_mldsa87_keycheck(const otcrypto_unblinded_key_t *pk,
                                            const otcrypto_blinded_key_t *sk, hardened_bool_t *ok);
otcrypto_status_t otcrypto_mldsa87_keycheck_async_start(const otcrypto_unblinded_key_t *pk,
                                                        const otcrypto_blinded_key_t *sk,
                                                        hardened_bool_t *ok);
otcrypto_status_t otcrypto_mldsa87_keycheck_async_finalize(const otcrypto_unblinded_key_t *pk,
                                                           const otcrypto_blinded_key_t *sk,
                                                           hardened_bool_t *ok);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_CRYPTO_INCLUDE_MLDSA_H_
