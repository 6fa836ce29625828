// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OpenTitan's calls for ML-KEM-1024, which docs/otcrypto.md describes. In an OpenTitan tree that
// has a file at this path, that one serves instead.

#ifndef SW_DEVICE_LIB_CRYPTO_INCLUDE_MLKEM_H_
#define SW_DEVICE_LIB_CRYPTO_INCLUDE_MLKEM_H_

#include "sw/device/lib/crypto/include/datatypes.h"

#ifdef __cplusplus
extern "C" {
#endif

// Macros, since the datatypes.h of a tree without this header lacks them.
#define kOtcryptoPqcKeyModeMlkem1024 0x73a
#define kOtcryptoKeyModePqcMlkem1024 \
  ((otcrypto_key_mode_t)(kOtcryptoKeyTypePqc << 16 | kOtcryptoPqcKeyModeMlkem1024))

enum {
  kOtcryptoMlkem1024PkBytes = 1568,
  kOtcryptoMlkem1024PkWords = kOtcryptoMlkem1024PkBytes / 4,
  /** Warning: this is the standard's length. A key blob has 4,736 bytes. */
  kOtcryptoMlkem1024SkBytes = 3168,
  kOtcryptoMlkem1024SkWords = kOtcryptoMlkem1024SkBytes / 4,
  kOtcryptoMlkem1024CtBytes = 1568,
  kOtcryptoMlkem1024CtWords = kOtcryptoMlkem1024CtBytes / 4,
  kOtcryptoMlkem1024SharedSecretBytes = 32,
  kOtcryptoMlkem1024SharedSecretWords = kOtcryptoMlkem1024SharedSecretBytes / 4,
};

// Of their arguments, these test only for null pointers. They set the checksums of `sk` and `ss`,
// but not of `pk`. `m` is 32 random bytes, and neither it nor `ss` is in shares.

otcrypto_status_t otcrypto_mlkem1024_keygen(otcrypto_unblinded_key_t *pk,
                                            otcrypto_blinded_key_t *sk);
otcrypto_status_t otcrypto_mlkem1024_keygen_async_start(void);
otcrypto_status_t otcrypto_mlkem1024_keygen_async_finalize(otcrypto_unblinded_key_t *pk,
                                                           otcrypto_blinded_key_t *sk);

otcrypto_status_t otcrypto_mlkem1024_encaps(const otcrypto_unblinded_key_t *pk,
                                            const otcrypto_const_word32_buf_t *m,
                                            otcrypto_word32_buf_t *ct, otcrypto_blinded_key_t *ss);
otcrypto_status_t otcrypto_mlkem1024_encaps_async_start(const otcrypto_unblinded_key_t *pk,
                                                        const otcrypto_const_word32_buf_t *m);
otcrypto_status_t otcrypto_mlkem1024_encaps_async_finalize(otcrypto_word32_buf_t *ct,
                                                           otcrypto_blinded_key_t *ss);

otcrypto_status_t otcrypto_mlkem1024_decaps(const otcrypto_blinded_key_t *sk,
                                            const otcrypto_const_word32_buf_t *ct,
                                            otcrypto_blinded_key_t *ss);
otcrypto_status_t otcrypto_mlkem1024_decaps_async_start(const otcrypto_blinded_key_t *sk,
                                                        const otcrypto_const_word32_buf_t *ct);
otcrypto_status_t otcrypto_mlkem1024_decaps_async_finalize(otcrypto_blinded_key_t *ss);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_CRYPTO_INCLUDE_MLKEM_H_
