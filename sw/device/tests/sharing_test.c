// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// How the library holds OTBN: against its own callers, other software and faults.

#include "sw/device/lib/crypto/drivers/otbn_access.h"
#include "sw/device/lib/dif/dif_otbn.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/stock.h"
#include "sw/device/tests/test.h"

OTBN_DECLARE_SYMBOL_ADDR(mlkem, seed);
OTBN_DECLARE_SYMBOL_ADDR(mlkem, ss);
OTBN_DECLARE_SYMBOL_ADDR(sha3, msg);

static const pqc_key_t kKey = {kPqcKeySeed, PQC_IN(kKemSeed)};
static uint8_t result[32];
static dif_otbn_t otbn;

// The library's waits come through here, so that a test can count them or make them run out.
static uint32_t waits;
static uint32_t patience = UINT32_MAX;

bool __real_otbn_platform_wait_for_irq(uint32_t max_cycles);
bool __wrap_otbn_platform_wait_for_irq(uint32_t max_cycles) {
  ++waits;
  CHECK(max_cycles <= PQC_MAX_WAIT_CYCLES);
  return __real_otbn_platform_wait_for_irq(size_min(max_cycles, patience));
}

// Each checked transfer comes through here first, so that a test can lock OTBN in the middle.
static uint32_t transfers_until_lock;

uint32_t __real_otbn_platform_random_word(void);
uint32_t __wrap_otbn_platform_random_word(void) {
  if (transfers_until_lock > 0 && --transfers_until_lock == 0) {
    test_lock_otbn();
  }
  return __real_otbn_platform_random_word();
}

// A real wipe takes millions of cycles to run out, so a test can have the loader say that one did.
static bool wipes_hang;

otbn_io_t __real_otbn_io_load(const otbn_plain_app_t *app);
otbn_io_t __wrap_otbn_io_load(const otbn_plain_app_t *app) {
  return wipes_hang ? kOtbnIoTimeout : __real_otbn_io_load(app);
}

static pqc_status_t decaps_start(void) {
  return pqc_mlkem_decaps_start(kPqcMlkem512, &kKey, PQC_IN(kKemCt));
}

static pqc_status_t decaps_finalize(void) {
  test_mark(result, sizeof(result));
  pqc_status_t status = pqc_mlkem_decaps_finalize(PQC_OUT(result));
  CHECK(status == kPqcOk ? test_same(result, kKemSs, 32) : test_marked(result, 32));
  return status;
}

static pqc_status_t hash(void) {
  test_mark(result, sizeof(result));
  pqc_status_t status = pqc_sha3(kPqcSha3_256, PQC_NO_IN, PQC_OUT(result));
  CHECK(status == kPqcOk ? test_same(result, kSha3_256Empty, 32) : test_marked(result, 32));
  return status;
}

/** Whether hashing loads its application: a glitch lies in wait, and the checksum must see it. */
static bool hash_reloads(void) {
  test_glitch_write(OTBN_IMEM_REG_OFFSET, 1);
  pqc_status_t status = hash();
  test_glitch_write(OTBN_IMEM_REG_OFFSET, 0);
  CHECK(status == kPqcOk || status == kPqcErrTransfer);
  CHECK_OK(hash());
  return status == kPqcErrTransfer;
}

static void run_stock(void) {
  uint32_t sum[kStockWords];
  CHECK(status_ok(otbn_load_plain_app(&kStockPlainApp)) && status_ok(stock_start(kStockAdd)));
  CHECK(status_ok(stock_finish(sum)));
  CHECK_BYTES(sum, kStockSum);
}

static void ibex_sleeps_until_the_interrupt(void) {
  CHECK_OK(decaps_start());
  CHECK_OK(decaps_finalize());
  CHECK_EQ(waits, 1);
  CHECK_EQ(OTBN_REG(INTR_STATE), 0);
}

static void one_operation_is_pending_at_a_time(void) {
  CHECK_STATUS(decaps_finalize(), kPqcErrSequence);
  CHECK_OK(decaps_start());
  CHECK_STATUS(decaps_start(), kPqcErrBusy);
  test_await_otbn(kDifOtbnStatusIdle);
  CHECK_STATUS(hash(), kPqcErrBusy);
  CHECK_STATUS(pqc_mldsa_load(), kPqcErrBusy);
  CHECK_STATUS(pqc_mlkem_encaps_finalize(PQC_NO_OUT, PQC_OUT(result)), kPqcErrSequence);
  CHECK_STATUS(pqc_mlkem_decaps_finalize(PQC_NO_OUT), kPqcErrLength);
  CHECK_OK(decaps_finalize());

  CHECK_OK(pqc_mlkem_keygen_derand_start(kPqcMlkem1024, PQC_IN(kKemSeed)));
  CHECK_STATUS(pqc_mldsa_keygen_finalize(PQC_NO_OUT, PQC_NO_OUT, PQC_NO_OUT), kPqcErrSequence);
  CHECK_OK(pqc_abort());
  CHECK_EQ(OTBN_REG(INTR_STATE), 0);
  CHECK_OK(pqc_abort());
}

static void it_alternates_with_a_stock_application(void) {
  for (int i = 0; i < 2; ++i) {
    CHECK_OK(decaps_start());
    CHECK_OK(decaps_finalize());
    run_stock();
  }
}

static void an_application_stays_until_it_is_disturbed(void) {
  CHECK(hash_reloads());
  CHECK(!hash_reloads());
  CHECK_EQ(dif_otbn_imem_write(&otbn, 40, result, 4), kDifOk);
  CHECK(hash_reloads());
  CHECK(status_ok(otbn_imem_sec_wipe()));
  CHECK(hash_reloads());
  test_reset_otbn();
  CHECK(hash_reloads());
}

static const dif_otbn_cmd_t kWipes[] = {kDifOtbnCmdSecWipeDmem, kDifOtbnCmdSecWipeImem};

/** As the ROM does it: the command, and then the interrupt is cleared. Nothing else changes. */
static void wipe_quietly(dif_otbn_cmd_t wipe) {
  CHECK_EQ(dif_otbn_write_cmd(&otbn, wipe), kDifOk);
  test_await_otbn(kDifOtbnStatusIdle);
  CHECK_EQ(dif_otbn_irq_acknowledge_all(&otbn), kDifOk);
}

static void a_wipe_is_noticed_without_reading_a_wiped_word(void) {
  for (size_t i = 0; i < ARRAYSIZE(kWipes); ++i) {
    wipe_quietly(kWipes[i]);
    CHECK(hash_reloads());
    OTBN_REG(CMD) = kWipes[i];
    test_await_otbn(kDifOtbnStatusIdle);
    CHECK(hash_reloads());
    CHECK_OK(decaps_start());
    test_await_otbn(kDifOtbnStatusIdle);
    wipe_quietly(kWipes[i]);
    CHECK_STATUS(decaps_finalize(), kPqcErrReplaced);
    CHECK_OK(hash());
  }
}

static void a_change_to_ctrl_through_the_dif_costs_no_load(void) {
  CHECK_EQ(dif_otbn_set_ctrl_wfi_enable(&otbn, false), kDifOk);
  CHECK(!hash_reloads());
}

static void a_block_that_cannot_show_a_wipe_is_loaded_each_time(void) {
  // Such a block reads 0 in CTRL.kept, as this one does if the write that sets it is spoilt.
  for (int i = 0; i < 2; ++i) {
    test_glitch_write(OTBN_CTRL_REG_OFFSET, OTBN_CTRL_KEPT_VALUE_YES << OTBN_CTRL_KEPT_OFFSET);
    CHECK_OK(hash());
  }
  CHECK(hash_reloads());
}

static void an_error_is_not_left_in_err_bits(void) {
  CHECK_STATUS(pqc_mlkem_decaps(kPqcMlkem512, &kPqcSideloadKey, PQC_IN(kKemCt), PQC_OUT(result)),
               kPqcErrNoSideloadKey);
  CHECK_EQ(OTBN_REG(ERR_BITS), 0);
  CHECK_EQ(pqc_err_bits(), kDifOtbnErrBitsKeyInvalid);
  CHECK_OK(pqc_mlkem_keygen_sideload_start(kPqcMlkem512));
  CHECK_OK(pqc_abort());
  CHECK_EQ(OTBN_REG(ERR_BITS), 0);
  CHECK_OK(hash());
  CHECK_EQ(pqc_err_bits(), 0);
}

static void a_running_stock_application_is_left_alone(void) {
  uint32_t sum[kStockWords];
  CHECK(status_ok(otbn_load_plain_app(&kStockPlainApp)) && status_ok(stock_start(kStockPause)));
  CHECK_STATUS(hash(), kPqcErrBusy);
  test_await_otbn(kDifOtbnStatusPaused);
  CHECK_STATUS(hash(), kPqcErrBusy);
  CHECK_EQ(dif_otbn_write_cmd(&otbn, kDifOtbnCmdResume), kDifOk);
  CHECK(status_ok(stock_finish(sum)));
  CHECK_BYTES(sum, kStockSum);
}

static void meddling_with_a_pending_operation_voids_it(void) {
  CHECK_OK(decaps_start());
  test_await_otbn(kDifOtbnStatusIdle);
  run_stock();
  CHECK_STATUS(decaps_finalize(), kPqcErrReplaced);
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, 32, PQC_NO_IN));
  CHECK_EQ(dif_otbn_dmem_write(&otbn, OTBN_ADDR_T_INIT(sha3, msg), result, 4), kDifOk);
  CHECK_STATUS(pqc_sha3_update(PQC_IN(kShortMessage)), kPqcErrReplaced);
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, 32, PQC_NO_IN));
  test_reset_otbn();
  CHECK_STATUS(pqc_sha3_final(PQC_OUT(result)), kPqcErrReplaced);
  CHECK_OK(hash());
}

static void a_run_that_replaced_an_operation_is_left_alone(void) {
  // Running or paused, and met by a finalize or an abort.
  for (size_t i = 0; i < 4; ++i) {
    bool pauses = i & 1;
    uint32_t sum[kStockWords];
    CHECK_OK(decaps_start());
    test_await_otbn(kDifOtbnStatusIdle);
    CHECK(status_ok(otbn_load_plain_app(&kStockPlainApp)));
    CHECK(status_ok(stock_start(pauses ? kStockPause : kStockAdd)));
    test_await_otbn(pauses ? kDifOtbnStatusPaused : kDifOtbnStatusBusyExecute);
    if (i & 2) {
      CHECK_OK(pqc_abort());
    } else {
      CHECK_STATUS(pqc_mlkem_decaps_finalize(PQC_OUT(result)), kPqcErrReplaced);
    }
    if (pauses) {
      CHECK_EQ(OTBN_REG(STATUS), kDifOtbnStatusPaused);
      CHECK_EQ(dif_otbn_write_cmd(&otbn, kDifOtbnCmdResume), kDifOk);
    }
    CHECK(status_ok(stock_finish(sum)));
    CHECK_BYTES(sum, kStockSum);
  }
}

static void checked_transfers_catch_a_flipped_bit(void) {
  pqc_set_checked_transfers(true);
  test_glitch_write(ON_THE_BUS(mlkem, seed) + 12, 1 << 20);
  CHECK_STATUS(decaps_start(), kPqcErrTransfer);
  CHECK_OK(decaps_start());
  test_glitch_read(ON_THE_BUS(mlkem, ss) + 28, 1u << 31);
  CHECK_STATUS(pqc_mlkem_decaps_finalize(PQC_OUT(result)), kPqcErrTransfer);
  CHECK(test_zeroed(result, sizeof(result)));
  CHECK_OK(decaps_start());
  CHECK_OK(decaps_finalize());
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, 32, PQC_NO_IN));
  test_glitch_write(ON_THE_BUS(sha3, msg), 1);
  CHECK_OK(pqc_sha3_update(PQC_IN(kShortMessage)));
  CHECK_STATUS(pqc_sha3_final(PQC_OUT(result)), kPqcErrTransfer);
  // A piece that ends inside a word is read back when the next one comes.
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, 32, PQC_NO_IN));
  CHECK_OK(pqc_sha3_update((pqc_in_t){kMessage, 1}));
  test_glitch_read(ON_THE_BUS(sha3, msg), 1);
  CHECK_OK(pqc_sha3_update((pqc_in_t){kMessage, 1}));
  CHECK_STATUS(pqc_sha3_final(PQC_OUT(result)), kPqcErrTransfer);
  CHECK_OK(hash());
  pqc_set_checked_transfers(false);
}

static void a_wait_that_runs_out_can_be_recovered_from(void) {
  CHECK_OK(decaps_start());
  patience = 10;
  CHECK_STATUS(decaps_finalize(), kPqcErrTimeout);
  CHECK_STATUS(pqc_abort(), kPqcErrTimeout);
  CHECK_STATUS(hash(), kPqcErrTimeout);
  patience = UINT32_MAX;
  CHECK_OK(hash());

  static SOC_UNCLEARED uint8_t long_digest[3 * 1024];
  CHECK_OK(pqc_sha3_init(kPqcShake256, sizeof(long_digest), PQC_NO_IN));
  long_digest[0] = 1;
  patience = 1;
  CHECK_STATUS(pqc_sha3_final(PQC_OUT(long_digest)), kPqcErrTimeout);
  CHECK_EQ(long_digest[0], 0);
  patience = UINT32_MAX;
  CHECK_OK(hash());
}

static void a_wipe_that_hangs_is_a_timeout(void) {
  wipes_hang = true;
  CHECK_STATUS(decaps_start(), kPqcErrTimeout);
  test_reset_otbn();
  CHECK_STATUS(decaps_start(), kPqcErrTimeout);
  wipes_hang = false;
  CHECK_OK(hash());
}

static void a_lock_is_reported_until_reset(void) {
  CHECK_OK(decaps_start());
  test_lock_otbn();
  CHECK_STATUS(decaps_finalize(), kPqcErrLocked);
  CHECK_STATUS(hash(), kPqcErrLocked);
  test_reset_otbn();
  CHECK_OK(pqc_sha3_init(kPqcSha3_256, 32, PQC_NO_IN));
  test_lock_otbn();
  CHECK_STATUS(pqc_sha3_update(PQC_IN(kShortMessage)), kPqcErrLocked);
  test_reset_otbn();
  CHECK_OK(hash());
  test_lock_otbn();
  CHECK_STATUS(hash(), kPqcErrLocked);
  test_reset_otbn();
}

static void a_lock_while_results_are_read_voids_them(void) {
  static SOC_UNCLEARED uint8_t ct[sizeof(kKemCt)];
  CHECK_OK(pqc_mlkem_encaps_start(kPqcMlkem512, PQC_IN(kKemEk)));
  pqc_set_checked_transfers(true);
  transfers_until_lock = 3;
  CHECK_STATUS(pqc_mlkem_encaps_finalize(PQC_OUT(ct), PQC_OUT(result)), kPqcErrLocked);
  CHECK(test_zeroed(ct, sizeof(ct)) && test_zeroed(result, sizeof(result)));
  pqc_set_checked_transfers(false);
  test_reset_otbn();
}

int main(void) {
  CHECK_EQ(dif_otbn_init_from_dt(kDtOtbn, &otbn), kDifOk);
  RUN(ibex_sleeps_until_the_interrupt);
  RUN(one_operation_is_pending_at_a_time);
  RUN(it_alternates_with_a_stock_application);
  RUN(an_application_stays_until_it_is_disturbed);
  RUN(a_wipe_is_noticed_without_reading_a_wiped_word);
  RUN(a_change_to_ctrl_through_the_dif_costs_no_load);
  RUN(a_block_that_cannot_show_a_wipe_is_loaded_each_time);
  RUN(an_error_is_not_left_in_err_bits);
  RUN(a_running_stock_application_is_left_alone);
  RUN(meddling_with_a_pending_operation_voids_it);
  RUN(a_run_that_replaced_an_operation_is_left_alone);
  RUN(checked_transfers_catch_a_flipped_bit);
  RUN(a_wait_that_runs_out_can_be_recovered_from);
  RUN(a_wipe_that_hangs_is_a_timeout);
  RUN(a_lock_is_reported_until_reset);
  RUN(a_lock_while_results_are_read_voids_them);
  return 0;
}
