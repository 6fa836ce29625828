// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What depends on a parameter set's sizes, for the sets that mlkem_test.c and mldsa_test.c leave
// out: refusals, the ends of buffers, and the erasure of whole keys.

#include "sw/device/lib/crypto/drivers/otbn_access.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(mldsa, c_tilde);
OTBN_DECLARE_SYMBOL_ADDR(mldsa, sk);
OTBN_DECLARE_SYMBOL_ADDR(mlkem, dk);

enum { kGuardBytes = 4, kRoomBytes = PQC_MLDSA_SK_BYTES(kPqcMldsa87) + kGuardBytes };

static SOC_UNCLEARED uint8_t rooms[3][kRoomBytes];

static pqc_out_t guarded(size_t room, size_t len) {
  test_mark(rooms[room] + len, kGuardBytes);
  return (pqc_out_t){rooms[room], len};
}

static bool is_guard_intact(pqc_out_t buffer) {
  return test_marked(buffer.data + buffer.len, kGuardBytes);
}

static pqc_in_t cut_short(pqc_out_t buffer) { return (pqc_in_t){buffer.data, buffer.len - 1}; }

static bool is_erased(otbn_addr_t begin, otbn_addr_t end) {
  uint32_t bits = 0;
  for (otbn_addr_t addr = begin; addr < end; addr += 4) {
    bits |= mmio_region_read32(OTBN_DMEM, addr);
  }
  return bits == 0;
}

static void check_mlkem(pqc_mlkem_set_t set) {
  const pqc_out_t ek = guarded(0, PQC_MLKEM_EK_BYTES(set));
  const pqc_out_t dk = guarded(1, PQC_MLKEM_DK_BYTES(set));
  const pqc_out_t ct = guarded(2, PQC_MLKEM_CT_BYTES(set));
  const pqc_key_t key = {kPqcKeyExpanded, pqc_as_in(dk)};
  const otbn_addr_t dk_addr = OTBN_ADDR_T_INIT(mlkem, dk);
  uint8_t sent[PQC_MLKEM_SS_BYTES];
  uint8_t ss[PQC_MLKEM_SS_BYTES];

  CHECK_STATUS(pqc_mlkem_keygen_sideload(set, ek), kPqcErrNoSideloadKey);
  SOC->faults = kSocFaultRndNotFips;
  CHECK_STATUS(pqc_mlkem_keygen(set, PQC_NO_OUT, ek, dk), kPqcErrEntropy);
  SOC->faults = 0;
  CHECK_OK(pqc_mlkem_keygen(set, PQC_NO_OUT, ek, dk));
  CHECK(is_erased(dk_addr, dk_addr + dk.len));

  CHECK_STATUS(pqc_mlkem_encaps(set, cut_short(ek), ct, PQC_OUT(sent)), kPqcErrLength);
  CHECK_OK(pqc_mlkem_encaps(set, pqc_as_in(ek), ct, PQC_OUT(sent)));
  CHECK_STATUS(pqc_mlkem_decaps(set, &key, cut_short(ct), PQC_OUT(ss)), kPqcErrLength);
  CHECK_OK(pqc_mlkem_decaps(set, &key, pqc_as_in(ct), PQC_OUT(ss)));
  CHECK_BYTES(ss, sent);
  CHECK(is_guard_intact(ek) && is_guard_intact(dk) && is_guard_intact(ct));

  // The last coefficient of ek, and the last byte of its hash in dk.
  ek.data[ek.len - 33] = 0xff;
  dk.data[dk.len - 33] ^= 1;
  test_mark(ss, sizeof(ss));
  CHECK_STATUS(pqc_mlkem_encaps(set, pqc_as_in(ek), ct, PQC_OUT(ss)), kPqcErrKey);
  CHECK_STATUS(pqc_mlkem_decaps(set, &key, pqc_as_in(ct), PQC_OUT(ss)), kPqcErrKey);
  CHECK(test_marked(ss, sizeof(ss)));
  CHECK(is_erased(dk_addr, dk_addr + ek.len - 32));
  CHECK(is_erased(dk_addr + dk.len - 32, dk_addr + dk.len));
}

static void check_mldsa(pqc_mldsa_set_t set) {
  const pqc_out_t pk = guarded(0, PQC_MLDSA_PK_BYTES(set));
  const pqc_out_t sk = guarded(1, PQC_MLDSA_SK_BYTES(set));
  const pqc_out_t sig = guarded(2, PQC_MLDSA_SIG_BYTES(set));
  const pqc_key_t key = {kPqcKeyExpanded, pqc_as_in(sk)};
  const pqc_mldsa_message_t message = {.bytes = PQC_IN(kShortMessage)};
  const otbn_addr_t sk_addr = OTBN_ADDR_T_INIT(mldsa, sk);
  hardened_bool_t valid;

  CHECK_STATUS(pqc_mldsa_sign(set, &kPqcSideloadKey, &message, sig), kPqcErrNoSideloadKey);
  CHECK_OK(pqc_mldsa_keygen_derand_start(set, PQC_IN(kDsaSeed)));
  CHECK_OK(pqc_mldsa_keygen_finalize(PQC_NO_OUT, pk, sk));
  CHECK(is_erased(sk_addr, sk_addr + sk.len));
  SOC->faults = kSocFaultRndNotFips;
  CHECK_STATUS(pqc_mldsa_sign(set, &key, &message, sig), kPqcErrEntropy);
  SOC->faults = 0;

  // The signature takes the place of the key, which is longer.
  CHECK_OK(pqc_mldsa_sign(set, &key, &message, sig));
  CHECK(is_erased(sk_addr + 4 * words_for(sig.len), sk_addr + sk.len));
  CHECK(is_guard_intact(pk) && is_guard_intact(sk) && is_guard_intact(sig));
  CHECK_STATUS(pqc_mldsa_verify(set, pqc_as_in(pk), &message, cut_short(sig), &valid),
               kPqcErrLength);
  CHECK_OK(pqc_mldsa_verify(set, pqc_as_in(pk), &message, pqc_as_in(sig), &valid));

  // The second comparison reaches the last word of the commitment hash, which has 8 k bytes.
  test_glitch_read(ON_THE_BUS(mldsa, c_tilde) + 8 * set - 4, 1);
  CHECK_STATUS(pqc_mldsa_verify(set, pqc_as_in(pk), &message, pqc_as_in(sig), &valid),
               kPqcErrFault);
  sig.data[sig.len - 1] ^= 1;
  CHECK_STATUS(pqc_mldsa_verify(set, pqc_as_in(pk), &message, pqc_as_in(sig), &valid),
               kPqcErrSignature);
  CHECK_EQ(valid, kHardenedBoolFalse);

  sk.data[sk.len - 1] ^= 1;
  CHECK_STATUS(pqc_mldsa_check_private(set, pqc_as_in(sk)), kPqcErrKey);
  CHECK(is_erased(sk_addr, sk_addr + sk.len));
}

static void mlkem_768(void) { check_mlkem(kPqcMlkem768); }
static void mlkem_1024(void) { check_mlkem(kPqcMlkem1024); }
static void mldsa_65(void) { check_mldsa(kPqcMldsa65); }
static void mldsa_87(void) { check_mldsa(kPqcMldsa87); }

int main(void) {
  RUN(mlkem_768);
  RUN(mlkem_1024);
  RUN(mldsa_65);
  RUN(mldsa_87);
  return 0;
}
