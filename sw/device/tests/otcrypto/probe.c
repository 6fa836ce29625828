// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Firmware that makes one otcrypto call for each request from the pipe. probe.py is the other end.

#include "hw/top/otbn_regs.h"
#include "sw/device/lib/crypto/impl/status.h"
#include "sw/device/lib/crypto/include/config.h"
#include "sw/device/lib/crypto/include/integrity.h"
#include "sw/device/lib/crypto/include/mldsa.h"
#include "sw/device/lib/crypto/include/mlkem.h"
#include "sw/device/lib/otbn/image.h"
#include "sw/device/lib/pqc/otcrypto/sha2.h"
#include "sw/device/lib/pqc/pqc.h"
#include "sw/device/runtime/soc.h"

_Static_assert(sizeof(otcrypto_blinded_key_t) == 40 && sizeof(otcrypto_unblinded_key_t) == 16 &&
                   sizeof(otcrypto_byte_buf_t) == 12,
               "OpenTitan's layouts");

OTBN_DECLARE_ADDR(mldsa_masked, sig);

enum {
  kDsaKeygen,
  kSign,
  kSignOnce,
  kSignGlitched,
  kVerify,
  kKeycheck,
  kKemKeygen,
  kEncaps,
  kDecaps,
  kMisuse,
  kSignAbandoned
};
enum { kKey, kMessage, kContext, kWords, kDigest, kRandom, kInputs };
enum { kMaxWords = 2100 };

static struct {
  uint32_t call, hash_mode, sign_mode, key_checksum, public_len, secret_len;
  uint32_t lens[kInputs];
} request;

static struct {
  otcrypto_status_t status;
  hardened_bool_t ok;
  uint32_t secret_checksum;
  soc_cost_t cost;
} response;

static SOC_UNCLEARED uint32_t in[kInputs][kMaxWords], public_out[kMaxWords], secret_out[kMaxWords];
static size_t random_words_used;

/** The request's words come first, so that hedged signatures have known answers. */
uint32_t __wrap_otbn_platform_random_word(void) {
  return 4 * random_words_used < request.lens[kRandom] ? in[kRandom][random_words_used++]
                                                       : SOC->random;
}

/** The system has no SHA-2 unit either, so the request brings the digest. */
status_t otbn_platform_sha2(const uint8_t *message, size_t len, uint8_t *digest,
                            size_t digest_len) {
  if (message != (uint8_t *)in[kMessage] || len != request.lens[kMessage] ||
      digest_len != request.lens[kDigest]) {
    return OTCRYPTO_RECOV_ERR;
  }
  __builtin_memcpy(digest, in[kDigest], digest_len);
  return OTCRYPTO_OK;
}

static otcrypto_blinded_key_t blinded(uint32_t *blob, uint32_t len, uint32_t checksum) {
  const otcrypto_key_config_t config = {
      .version = kOtcryptoLibVersion1,
      .key_mode = kOtcryptoKeyModePqcMldsa87,
      .key_length = len,
      .hw_backed = kHardenedBoolFalse,
      .exportable = kHardenedBoolFalse,
      .security_level = kOtcryptoKeySecurityLevelHigh,
  };
  return (otcrypto_blinded_key_t){config, len, blob, checksum};
}

#define EXPECT(call, expected)                          \
  if ((call).value != kOtcryptoStatusValue##expected) { \
    return (otcrypto_status_t){__LINE__};               \
  }

/** Returns OK, or the line of the first call that is not answered as it should be. */
static otcrypto_status_t misuse(otcrypto_unblinded_key_t *pk, otcrypto_blinded_key_t *sk) {
  otcrypto_const_word32_buf_t sig =
      otcrypto_make_const_word32_buf(in[kWords], kOtcryptoMldsa87SigWords);
  const otcrypto_const_byte_buf_t empty = otcrypto_make_const_byte_buf(NULL, 0);
  otcrypto_const_byte_buf_t damaged = empty;
  ++damaged.ptr_checksum;
  const otcrypto_mldsa_hash_mode_t pure = kOtcryptoMldsaHashModePure;
  EXPECT(otcrypto_mldsa87_verify_async_start(NULL, &empty, &empty, &sig, pure), BadArgs);
  EXPECT(otcrypto_mldsa87_verify_async_start(pk, &empty, NULL, &sig, pure), BadArgs);
  EXPECT(otcrypto_mldsa87_verify_async_start(pk, &damaged, &empty, &sig, pure), BadArgs);
  EXPECT(otcrypto_mlkem1024_decaps(sk, NULL, sk), BadArgs);
  EXPECT(otcrypto_mlkem1024_decaps_async_finalize(sk), InternalError);
  // A second start is refused while OTBN works, and replaces the first once it is done.
  EXPECT(otcrypto_mlkem1024_keygen_async_start(), Ok);
  EXPECT(otcrypto_mldsa87_keygen_async_start(), AsyncIncomplete);
  while (!pqc_is_done()) {
  }
  EXPECT(otcrypto_mlkem1024_keygen_async_start(), Ok);
  EXPECT(otcrypto_mlkem1024_keygen_async_finalize(NULL, sk), BadArgs);
  return otcrypto_init(kOtcryptoKeySecurityLevelHigh);
}

static bool bss_has(uint32_t word) {
  extern const volatile uint32_t soc_bss_start[], soc_bss_end[];
  for (const volatile uint32_t *at = soc_bss_start; at != soc_bss_end; ++at) {
    if (*at == word) {
      return true;
    }
  }
  return false;
}

/** Replaces a signing. `ok` is true if its randomness was in RAM until then, and no longer is. */
static otcrypto_status_t abandon(void) {
  bool was_kept = bss_has(in[kRandom][0]);
  while (!pqc_is_done()) {
  }
  EXPECT(otcrypto_mlkem1024_keygen_async_start(), Ok);
  response.ok = was_kept && !bss_has(in[kRandom][0]) ? kHardenedBoolTrue : kHardenedBoolFalse;
  return OTCRYPTO_OK;
}

static otcrypto_status_t call(otcrypto_blinded_key_t *secret) {
  const otcrypto_blinded_key_t sk = blinded(in[kKey], request.lens[kKey], request.key_checksum);
  otcrypto_unblinded_key_t pk = {kOtcryptoKeyModePqcMldsa87, request.lens[kKey], in[kKey],
                                 request.key_checksum};
  otcrypto_unblinded_key_t new_pk = {kOtcryptoKeyModePqcMlkem1024, request.public_len, public_out,
                                     0};
  const otcrypto_const_byte_buf_t msg =
      otcrypto_make_const_byte_buf((uint8_t *)in[kMessage], request.lens[kMessage]);
  const otcrypto_const_byte_buf_t ctx =
      otcrypto_make_const_byte_buf((uint8_t *)in[kContext], request.lens[kContext]);
  const otcrypto_const_word32_buf_t words =
      otcrypto_make_const_word32_buf(in[kWords], request.lens[kWords] / 4);
  otcrypto_word32_buf_t result = otcrypto_make_word32_buf(public_out, request.public_len / 4);
  switch (request.call) {
    case kDsaKeygen:
      return otcrypto_mldsa87_keygen(&new_pk, secret);
    case kSign:
      return otcrypto_mldsa87_sign(&sk, &msg, &ctx, request.hash_mode, request.sign_mode, &result);
    case kSignOnce:
    case kSignGlitched:
    case kSignAbandoned:
      HARDENED_TRY(
          otcrypto_mldsa87_sign_async_start(&sk, &msg, &ctx, request.hash_mode, request.sign_mode));
      if (request.call == kSignOnce) {
        return otcrypto_mldsa87_sign_async_finalize(&result);
      }
      if (request.call == kSignAbandoned) {
        return abandon();
      }
      SOC->glitch_addr = OTBN_DMEM_REG_OFFSET + OTBN_ADDR(mldsa_masked, sig) + 1000;
      SOC->glitch_bits = 1;
      return otcrypto_mldsa87_double_sign_async_finalize(&result);
    case kVerify:
      return otcrypto_mldsa87_verify(&pk, &msg, &ctx, &words, request.hash_mode, &response.ok);
    case kKeycheck:
      return otcrypto_mldsa87_keycheck(&pk, &sk, &response.ok);
    case kKemKeygen:
      return otcrypto_mlkem1024_keygen(&new_pk, secret);
    case kEncaps:
      return otcrypto_mlkem1024_encaps(&pk, &words, &result, secret);
    case kDecaps:
      return otcrypto_mlkem1024_decaps(&sk, &words, secret);
    default:
      return misuse(&pk, secret);
  }
}

int main(void) {
  for (;;) {
    soc_read(&request, sizeof(request));
    for (size_t i = 0; i < kInputs; ++i) {
      soc_read(in[i], request.lens[i]);
    }
    random_words_used = 0;
    response.cost = (soc_cost_t){0};
    response.ok = 0;
    otcrypto_blinded_key_t secret = blinded(secret_out, request.secret_len, 0);
    response.status = SOC_MEASURE(&response.cost, call(&secret));
    response.secret_checksum = secret.checksum;
    soc_write(&response, sizeof(response));
    soc_write(public_out, request.public_len);
    soc_write(secret_out, request.secret_len);
  }
}
