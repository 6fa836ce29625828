// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/shares.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/pqc/masked_job.h"

enum { kKemQ = 3329, kCoefficientMask = 0xfff };

// In these three, a length is a multiple of four.

static void copy(const uint8_t *from, uint8_t *to, size_t len) {
  for (size_t i = 0; i < len; i += 4) {
    otbn_store_word(otbn_load_word(from + i), to + i);
  }
}

/** Share 1 lies `distance` bytes after share 0. */
static void split(const uint8_t *secret, uint8_t *share, size_t distance, size_t len) {
  for (size_t i = 0; i < len; i += 4) {
    uint32_t mask = otbn_platform_random_word();
    otbn_store_word(mask, share + i);
    otbn_store_word(mask ^ otbn_load_word(secret + i), share + distance + i);
  }
}

static void join(const uint8_t *share, size_t distance, uint8_t *secret, size_t len) {
  for (size_t i = 0; i < len; i += 4) {
    otbn_store_word(otbn_load_word(share + i) ^ otbn_load_word(share + distance + i), secret + i);
  }
}

pqc_status_t pqc_split(pqc_in_t secret, pqc_out_t shares) {
  PQC_TRY(JOB_CHECK(secret, secret.len));
  PQC_TRY(JOB_CHECK(shares, PQC_SHARED_BYTES(secret.len)));
  size_t whole = secret.len - secret.len % 4;
  split(secret.data, shares.data, secret.len, whole);
  for (size_t i = whole; i < secret.len; ++i) {
    shares.data[i] = (uint8_t)otbn_platform_random_word();
    shares.data[secret.len + i] = shares.data[i] ^ secret.data[i];
  }
  return kPqcOk;
}

pqc_status_t pqc_join(pqc_in_t shares, pqc_out_t secret) {
  PQC_TRY(JOB_CHECK(secret, secret.len));
  PQC_TRY(JOB_CHECK(shares, PQC_SHARED_BYTES(secret.len)));
  for (size_t i = 0; i < secret.len; ++i) {
    secret.data[i] = shares.data[i] ^ shares.data[secret.len + i];
  }
  return kPqcOk;
}

// ML-KEM. Three bytes hold two coefficients.

/** x mod q, for x below 2^14. It has no branch, and no division, whose time would vary. */
static uint32_t reduce(uint32_t x) { return x - kKemQ * (x * 20159 >> 26); }

/** Within 2^-20 of uniform. */
static uint32_t random_coefficient(void) {
  return (uint32_t)((uint64_t)otbn_platform_random_word() * kKemQ >> 32);
}

static uint32_t load_pair(const uint8_t *bytes) {
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

static void store_pair(uint32_t low, uint32_t high, uint8_t *bytes) {
  bytes[0] = (uint8_t)low;
  bytes[1] = (uint8_t)(low >> 8 | high << 4);
  bytes[2] = (uint8_t)(high >> 4);
}

static pqc_status_t check_dk(pqc_mlkem_set_t set, pqc_in_t dk, pqc_in_t masked) {
  if (set != kPqcMlkem512 && set != kPqcMlkem768 && set != kPqcMlkem1024) {
    return kPqcErrArgument;
  }
  PQC_TRY(JOB_CHECK(dk, PQC_MLKEM_DK_BYTES(set)));
  return JOB_CHECK(masked, PQC_MASKED_MLKEM_DK_BYTES(set));
}

pqc_status_t pqc_mlkem_split_key(pqc_mlkem_set_t set, pqc_in_t dk, pqc_out_t masked) {
  PQC_TRY(check_dk(set, dk, pqc_as_in(masked)));
  size_t len = 384u * set;
  for (size_t i = 0; i < len; i += 3) {
    uint32_t pair = load_pair(dk.data + i);
    uint32_t low = random_coefficient();
    uint32_t high = random_coefficient();
    store_pair(low, high, masked.data + i);
    store_pair(reduce((pair & kCoefficientMask) + kKemQ - low), reduce((pair >> 12) + kKemQ - high),
               masked.data + len + i);
  }
  copy(dk.data + len, masked.data + 2 * len, len + 64);
  split(dk.data + dk.len - 32, masked.data + masked.len - 64, 32, 32);
  return kPqcOk;
}

pqc_status_t pqc_mlkem_join_key(pqc_mlkem_set_t set, pqc_in_t masked, pqc_out_t dk) {
  PQC_TRY(check_dk(set, pqc_as_in(dk), masked));
  size_t len = 384u * set;
  for (size_t i = 0; i < len; i += 3) {
    uint32_t a = load_pair(masked.data + i);
    uint32_t b = load_pair(masked.data + len + i);
    store_pair(reduce((a & kCoefficientMask) + (b & kCoefficientMask)),
               reduce((a >> 12) + (b >> 12)), dk.data + i);
  }
  copy(masked.data + 2 * len, dk.data + len, len + 64);
  join(masked.data + masked.len - 64, 32, dk.data + dk.len - 32, 32);
  return kPqcOk;
}

// ML-DSA.

typedef struct sk_part {
  uint16_t len;
  bool is_secret;
} sk_part_t;

#define SK_PARTS(set)                                                                       \
  {                                                                                         \
    {kSkRhoBytes, false}, {kSkKBytes, true}, {kSkTrBytes, false}, {SK_S1_BYTES(set), true}, \
        {SK_S2_BYTES(set), true}, {                                                         \
      (uint16_t)SK_T0_BYTES(set), false                                                     \
    }                                                                                       \
  }

static pqc_status_t check_sk(pqc_mldsa_set_t set, pqc_in_t sk, pqc_in_t masked) {
  if (set != kPqcMldsa44 && set != kPqcMldsa65 && set != kPqcMldsa87) {
    return kPqcErrArgument;
  }
  PQC_TRY(JOB_CHECK(sk, PQC_MLDSA_SK_BYTES(set)));
  return JOB_CHECK(masked, PQC_MASKED_MLDSA_SK_BYTES(set));
}

pqc_status_t pqc_mldsa_split_key(pqc_mldsa_set_t set, pqc_in_t sk, pqc_out_t masked) {
  PQC_TRY(check_sk(set, sk, pqc_as_in(masked)));
  const sk_part_t parts[] = SK_PARTS(set);
  for (const sk_part_t *part = parts; part < parts + ARRAYSIZE(parts); ++part) {
    if (part->is_secret) {
      split(sk.data, masked.data, part->len, part->len);
    } else {
      copy(sk.data, masked.data, part->len);
    }
    sk.data += part->len;
    masked.data += part->len << part->is_secret;
  }
  return kPqcOk;
}

pqc_status_t pqc_mldsa_join_key(pqc_mldsa_set_t set, pqc_in_t masked, pqc_out_t sk) {
  PQC_TRY(check_sk(set, pqc_as_in(sk), masked));
  const sk_part_t parts[] = SK_PARTS(set);
  for (const sk_part_t *part = parts; part < parts + ARRAYSIZE(parts); ++part) {
    if (part->is_secret) {
      join(masked.data, part->len, sk.data, part->len);
    } else {
      copy(masked.data, sk.data, part->len);
    }
    sk.data += part->len;
    masked.data += part->len << part->is_secret;
  }
  return kPqcOk;
}
