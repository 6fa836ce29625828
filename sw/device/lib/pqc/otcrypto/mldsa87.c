// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OpenTitan's ML-DSA-87 calls: key generation and signing on the masked image, and verification on
// the unmasked one.

#include "sw/device/lib/crypto/include/config.h"
#include "sw/device/lib/crypto/include/mldsa.h"
#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/pqc/masked_job.h"
#include "sw/device/lib/pqc/masked_mldsa.h"
#include "sw/device/lib/pqc/otcrypto/calls.h"
#include "sw/device/lib/pqc/otcrypto/sha2.h"
#include "sw/device/lib/pqc/sha3.h"

#define SET kPqcMldsa87

OTBN_DECLARE_ADDR(mldsa_masked, sig);

enum {
  kBlobTr = kSkRhoBytes + 2 * kSkKBytes,
  kSigBytes = PQC_MLDSA_SIG_BYTES(SET),
  kCTildeWords = 16,
};

static const masked_set_t *const kSet = &pqc_masked_mldsa_sets[2];

static bool is_pending(uint32_t operation) {
  uint32_t mode = pqc_job_pending(kSet->app, kJobRunning);
  return (mode & (ABI_OP_MASK | ABI_SET_MASK | ABI_KEY_MASK | ABI_KEY_REFRESH)) ==
         (operation | SET << ABI_SET_SHIFT);
}

#define IS_DAMAGED(buf) (OTCRYPTO_CHECK_BUF(buf) != kHardenedBoolTrue)

// Key generation.

otcrypto_status_t otcrypto_mldsa87_keygen_async_start(void) {
  pqc_otcrypto_begin();
  return pqc_otcrypto_started(pqc_masked_mldsa_keygen_start(SET));
}

static pqc_status_t take_pair(otcrypto_unblinded_key_t *pk, otcrypto_blinded_key_t *sk) {
  if (LACKS(pk, key) || LACKS(sk, keyblob)) {
    return kPqcErrArgument;
  }
  if (!is_pending(ABI_OP_KEYGEN)) {
    return kPqcErrSequence;
  }
  const pqc_out_t public_key = {(uint8_t *)pk->key,
                                size_min(pk->key_length, kOtcryptoMldsa87PkBytes)};
  const pqc_out_t blob = {(uint8_t *)sk->keyblob,
                          size_min(sk->keyblob_length, kOtcryptoMldsa87SkBytes)};
  const masked_output_t secrets[] = {{kSet->private_key, blob, NULL},
                                     {kSet->seed, PQC_NO_OUT, NULL}};
  return pqc_masked_finish(kSet->app, kSet->public_key.addr, public_key, secrets,
                           ARRAYSIZE(secrets));
}

otcrypto_status_t otcrypto_mldsa87_keygen_async_finalize(otcrypto_unblinded_key_t *pk,
                                                         otcrypto_blinded_key_t *sk) {
  return pqc_otcrypto_finished(take_pair(pk, sk));
}

otcrypto_status_t otcrypto_mldsa87_keygen(otcrypto_unblinded_key_t *pk,
                                          otcrypto_blinded_key_t *sk) {
  HARDENED_TRY(otcrypto_mldsa87_keygen_async_start());
  return otcrypto_mldsa87_keygen_async_finalize(pk, sk);
}

// Messages. M' is put together here, since the library's own pre-hash forms keep to the standard's
// length for SHAKE256.

__attribute__((weak)) status_t otbn_platform_sha2(const uint8_t *message, size_t len,
                                                  uint8_t *digest, size_t digest_len) {
  (void)message, (void)len, (void)digest, (void)digest_len;
  return OTCRYPTO_NOT_IMPLEMENTED;
}

typedef struct formatted {
  uint8_t prefix[2];
  pqc_in_t context;
  /** The last byte of the pre-hash function's OID, or 0 for a pure message. */
  uint8_t oid;
  /** The message, or `digest`. */
  pqc_in_t body;
  _Alignas(4) uint8_t digest[64];
} formatted_t;

/** Checks a message, and hashes it if its mode says so. */
static otcrypto_status_t format(const otcrypto_const_byte_buf_t *msg,
                                const otcrypto_const_byte_buf_t *ctx,
                                otcrypto_mldsa_hash_mode_t mode, formatted_t *out) {
  if (IS_NULL(msg) || IS_NULL(ctx) || IS_DAMAGED(msg) || IS_DAMAGED(ctx) ||
      msg->len > kOtcryptoMldsa87MsgMaxBytes || ctx->len > kOtcryptoMldsa87CtxMaxBytes ||
      JOB_CHECK(*msg, msg->len) != kPqcOk || JOB_CHECK(*ctx, ctx->len) != kPqcOk) {
    return OTCRYPTO_BAD_ARGS;
  }
  const pqc_in_t message = {msg->data, msg->len};
  const pqc_out_t digest = {out->digest, (uint32_t)mode >> 4 & 0xff};
  out->oid = (uint32_t)mode & 0xf;
  out->prefix[0] = out->oid != 0;
  out->prefix[1] = (uint8_t)ctx->len;
  out->context = (pqc_in_t){ctx->data, ctx->len};
  out->body = out->oid == 0 ? message : pqc_as_in(digest);
  pqc_sha3_function_t function;
  switch (mode) {
    case kOtcryptoMldsaHashModePure:
      return OTCRYPTO_OK;
    case kOtcryptoMldsaHashModeSha2_256:
    case kOtcryptoMldsaHashModeSha2_384:
    case kOtcryptoMldsaHashModeSha2_512:
      return otbn_platform_sha2(message.data, message.len, digest.data, digest.len);
    case kOtcryptoMldsaHashModeSha3_224:
      function = kPqcSha3_224;
      break;
    case kOtcryptoMldsaHashModeSha3_256:
      function = kPqcSha3_256;
      break;
    case kOtcryptoMldsaHashModeSha3_384:
      function = kPqcSha3_384;
      break;
    case kOtcryptoMldsaHashModeSha3_512:
      function = kPqcSha3_512;
      break;
    case kOtcryptoMldsaHashModeShake128:
      function = kPqcShake128;
      break;
    case kOtcryptoMldsaHashModeShake256:
      function = kPqcShake256;
      break;
    default:
      return OTCRYPTO_BAD_ARGS;
  }
  return pqc_otcrypto_status(pqc_sha3(function, message, digest));
}

/** Passes M' to the paused operation. */
static pqc_status_t pass(const formatted_t *message, pqc_status_t (*update)(pqc_in_t)) {
  static const uint8_t kOidStart[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
  PQC_TRY(update(PQC_IN(message->prefix)));
  PQC_TRY(update(message->context));
  if (message->oid != 0) {
    PQC_TRY(update(PQC_IN(kOidStart)));
    PQC_TRY(update((pqc_in_t){&message->oid, 1}));
  }
  return update(message->body);
}

// Signing.

/** What a second signature needs. OTBN erases its own copy of all this after the first. */
static struct {
  const uint32_t *blob;
  uint32_t mu[PQC_MLDSA_MU_BYTES / 4];
  uint32_t rnd[PQC_SHARED_BYTES(PQC_MLDSA_RND_BYTES) / 4];
} signing;

static pqc_status_t run_signing(void) {
  const pqc_key_t key = {kPqcKeyMaskedExpanded,
                         {(const uint8_t *)signing.blob, kOtcryptoMldsa87SkBytes}};
  const pqc_mldsa_message_t mu = {PQC_IN(signing.mu), PQC_NO_IN, kPqcMldsaMu};
  return pqc_masked_mldsa_sign_derand_start(SET, &key, &mu, PQC_IN(signing.rnd), false);
}

static pqc_status_t start_signing(const uint32_t *blob, const formatted_t *message, bool hedged) {
  const pqc_in_t tr = {(const uint8_t *)blob + kBlobTr, kSkTrBytes};
  PQC_TRY(pqc_sha3_init(kPqcShake256, sizeof(signing.mu), tr));
  PQC_TRY(pass(message, pqc_sha3_update));
  PQC_TRY(pqc_sha3_final(PQC_OUT(signing.mu)));
  signing.blob = blob;
  for (size_t i = 0; i < ARRAYSIZE(signing.rnd); ++i) {
    signing.rnd[i] = hedged ? otbn_platform_random_word() : 0;
  }
  pqc_status_t status = run_signing();
  if (status == kPqcOk) {
    pqc_otcrypto_keep((pqc_out_t){(uint8_t *)&signing, sizeof(signing)});
  } else {
    memory_erase(&signing, sizeof(signing));
  }
  return status;
}

otcrypto_status_t otcrypto_mldsa87_sign_async_start(const otcrypto_blinded_key_t *sk,
                                                    const otcrypto_const_byte_buf_t *msg,
                                                    const otcrypto_const_byte_buf_t *ctx,
                                                    otcrypto_mldsa_hash_mode_t hash_mode,
                                                    otcrypto_mldsa_sign_mode_t sign_mode) {
  if (LACKS(sk, keyblob) || sk->config.key_length != kOtcryptoMldsa87SkBytes ||
      sk->keyblob_length != kOtcryptoMldsa87SkBytes ||
      otcrypto_integrity_blinded_key_check(sk) != kHardenedBoolTrue ||
      (sign_mode != kOtcryptoMldsaSignModeRnd && sign_mode != kOtcryptoMldsaSignModeDet)) {
    return pqc_otcrypto_started(kPqcErrArgument);
  }
  pqc_otcrypto_begin();
  formatted_t message;
  otcrypto_status_t formatted = format(msg, ctx, hash_mode, &message);
  if (formatted.value != kHardenedBoolTrue) {
    return otcrypto_eval_exit(formatted);
  }
  return pqc_otcrypto_started(
      start_signing(sk->keyblob, &message, sign_mode != kOtcryptoMldsaSignModeDet));
}

/** Signs again, and compares where OTBN leaves the result. */
static pqc_status_t confirm(const uint8_t *sig, otbn_io_t *comparison) {
  PQC_TRY(run_signing());
  PQC_TRY(pqc_job_wait(kJobEnded));
  *comparison = otbn_io_compare(OTBN_ADDR(mldsa_masked, sig), sig, kSigBytes);
  return *comparison == kOtbnIoOk ? pqc_job_close() : pqc_job_discard(kPqcErrFault);
}

static pqc_status_t take_signature(otcrypto_word32_buf_t *buf, bool twice) {
  if (LACKS(buf, data) || IS_DAMAGED(buf)) {
    return kPqcErrArgument;
  }
  if (!is_pending(ABI_OP_SIGN) || signing.blob == NULL) {
    return kPqcErrSequence;
  }
  uint8_t *sig = (uint8_t *)buf->data;
  PQC_TRY(pqc_masked_mldsa_sign_finalize((pqc_out_t){sig, kSigBytes}, NULL, PQC_NO_OUT));
  sig[kSigBytes] = 0;
  otbn_io_t comparison = kOtbnIoOk;
  pqc_status_t status = twice ? confirm(sig, &comparison) : kPqcOk;
  if (status != kPqcOk) {
    // A faulty signature can give the key away.
    memory_erase(sig, kSigBytes);
  }
  if (launder32(comparison) != kOtbnIoOk) {
    __builtin_trap();
  }
  return status;
}

otcrypto_status_t otcrypto_mldsa87_sign_async_finalize(otcrypto_word32_buf_t *sig) {
  return pqc_otcrypto_finished(take_signature(sig, false));
}

otcrypto_status_t otcrypto_mldsa87_double_sign_async_finalize(otcrypto_word32_buf_t *sig) {
  return pqc_otcrypto_finished(take_signature(sig, true));
}

otcrypto_status_t otcrypto_mldsa87_sign(const otcrypto_blinded_key_t *sk,
                                        const otcrypto_const_byte_buf_t *msg,
                                        const otcrypto_const_byte_buf_t *ctx,
                                        otcrypto_mldsa_hash_mode_t hash_mode,
                                        otcrypto_mldsa_sign_mode_t sign_mode,
                                        otcrypto_word32_buf_t *sig) {
  HARDENED_TRY(otcrypto_mldsa87_sign_async_start(sk, msg, ctx, hash_mode, sign_mode));
  return otcrypto_mldsa87_double_sign_async_finalize(sig);
}

// Verification.

/** The commitment hash of the signature that the first half was given. */
static uint32_t started_c_tilde[kCTildeWords];

static bool is_bad_signature_buffer(const otcrypto_const_word32_buf_t *sig) {
  return LACKS(sig, data) || IS_DAMAGED(sig) || sig->len != kOtcryptoMldsa87SigWords;
}

/** Whether z is within its bound and the hints are well encoded (FIPS 204, algorithms 8 and 21). */
static bool is_well_formed(const uint8_t *sig) {
  enum { kZCoefficients = 7 * 256, kZLimit = 1 << 20, kBeta = 120, kOmega = 75 };
  const uint8_t *z = sig + 4 * kCTildeWords;
  for (size_t i = 0; i < kZCoefficients; ++i) {
    uint32_t packed = otbn_load_word(z + 5 * i / 2) >> 4 * (i % 2) & (kZLimit - 1);
    if (packed <= kBeta || packed >= kZLimit - kBeta) {
      return false;
    }
  }
  const uint8_t *hints = z + 5 * kZCoefficients / 2;
  size_t at = 0;
  for (size_t row = 0; row < SET; ++row) {
    size_t end = hints[kOmega + row];
    if (end < at || end > kOmega) {
      return false;
    }
    for (size_t first = at; at < end; ++at) {
      if (at > first && hints[at - 1] >= hints[at]) {
        return false;
      }
    }
  }
  while (at < kOmega && hints[at] == 0) {
    ++at;
  }
  return at == kOmega;
}

static pqc_status_t start_verifying(const uint32_t *pk, const formatted_t *message,
                                    const uint32_t *sig) {
  static const pqc_mldsa_message_t kNothingYet = {.form = kPqcMldsaInternal};
  PQC_TRY(pqc_mldsa_verify_init(SET, (pqc_in_t){(const uint8_t *)pk, kOtcryptoMldsa87PkBytes},
                                &kNothingYet, (pqc_in_t){(const uint8_t *)sig, kSigBytes}));
  otbn_io_copy_to(started_c_tilde, sig, sizeof(started_c_tilde));
  PQC_TRY(pass(message, pqc_mldsa_update));
  return pqc_mldsa_end_message();
}

otcrypto_status_t otcrypto_mldsa87_verify_async_start(const otcrypto_unblinded_key_t *pk,
                                                      const otcrypto_const_byte_buf_t *msg,
                                                      const otcrypto_const_byte_buf_t *ctx,
                                                      const otcrypto_const_word32_buf_t *sig,
                                                      otcrypto_mldsa_hash_mode_t hash_mode) {
  if (LACKS(pk, key) || pk->key_length != kOtcryptoMldsa87PkBytes || is_bad_signature_buffer(sig) ||
      otcrypto_integrity_unblinded_key_check(pk) != kHardenedBoolTrue) {
    return pqc_otcrypto_started(kPqcErrArgument);
  }
  pqc_otcrypto_begin();
  formatted_t message;
  otcrypto_status_t formatted = format(msg, ctx, hash_mode, &message);
  if (formatted.value != kHardenedBoolTrue) {
    return otcrypto_eval_exit(formatted);
  }
  return pqc_otcrypto_started(start_verifying(pk->key, &message, sig->data));
}

static pqc_status_t take_verdict(const otcrypto_const_word32_buf_t *sig, hardened_bool_t *ok) {
  if (IS_NULL(ok)) {
    return kPqcErrArgument;
  }
  *ok = kHardenedBoolFalse;
  if (is_bad_signature_buffer(sig)) {
    return kPqcErrArgument;
  }
  hardened_bool_t valid;
  pqc_status_t status = pqc_mldsa_verify_finalize(&valid);
  if (status == kPqcErrSignature && is_well_formed((const uint8_t *)sig->data)) {
    return kPqcOk;
  }
  if (status == kPqcOk && memory_equal(started_c_tilde, sig->data, sizeof(started_c_tilde))) {
    *ok = valid;
  }
  return status;
}

otcrypto_status_t otcrypto_mldsa87_verify_async_finalize(const otcrypto_const_word32_buf_t *sig,
                                                         hardened_bool_t *ok) {
  return pqc_otcrypto_finished(take_verdict(sig, ok));
}

otcrypto_status_t otcrypto_mldsa87_verify(const otcrypto_unblinded_key_t *pk,
                                          const otcrypto_const_byte_buf_t *msg,
                                          const otcrypto_const_byte_buf_t *ctx,
                                          const otcrypto_const_word32_buf_t *sig,
                                          otcrypto_mldsa_hash_mode_t hash_mode,
                                          hardened_bool_t *ok) {
  if (ok != NULL) {
    *ok = kHardenedBoolFalse;
  }
  HARDENED_TRY(otcrypto_mldsa87_verify_async_start(pk, msg, ctx, sig, hash_mode));
  return otcrypto_mldsa87_verify_async_finalize(sig, ok);
}

// OpenTitan declares a key check, but has none.

otcrypto_status_t otcrypto_mldsa87_keycheck(const otcrypto_unblinded_key_t *pk,
                                            const otcrypto_blinded_key_t *sk, hardened_bool_t *ok) {
  (void)pk, (void)sk, (void)ok;
  return OTCRYPTO_NOT_IMPLEMENTED;
}

otcrypto_status_t otcrypto_mldsa87_keycheck_async_start(const otcrypto_unblinded_key_t *pk,
                                                        const otcrypto_blinded_key_t *sk,
                                                        hardened_bool_t *ok) {
  return otcrypto_mldsa87_keycheck(pk, sk, ok);
}

otcrypto_status_t otcrypto_mldsa87_keycheck_async_finalize(const otcrypto_unblinded_key_t *pk,
                                                           const otcrypto_blinded_key_t *sk,
                                                           hardened_bool_t *ok) {
  return otcrypto_mldsa87_keycheck(pk, sk, ok);
}
