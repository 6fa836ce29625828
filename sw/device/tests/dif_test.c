// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/base/otbn_platform.h"
#include "sw/device/lib/dif/dif_otbn.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/tests/stock.h"
#include "sw/device/tests/test.h"

#define CHECK_DIF_OK(call) CHECK_EQ(call, kDifOk)
#define CHECK_BAD_ARG(call) CHECK_EQ(call, kDifBadArg)

static dif_otbn_t otbn;

static dif_otbn_status_t status(void) {
  dif_otbn_status_t value;
  CHECK_DIF_OK(dif_otbn_get_status(&otbn, &value));
  return value;
}

static bool pending(void) {
  bool value;
  CHECK_DIF_OK(dif_otbn_irq_is_pending(&otbn, kDifOtbnIrqDone, &value));
  return value;
}

static dif_toggle_t enabled(void) {
  dif_toggle_t value;
  CHECK_DIF_OK(dif_otbn_irq_get_enabled(&otbn, kDifOtbnIrqDone, &value));
  return value;
}

static void command_and_wait(dif_otbn_cmd_t command) {
  CHECK_DIF_OK(dif_otbn_irq_acknowledge(&otbn, kDifOtbnIrqDone));
  CHECK_DIF_OK(dif_otbn_irq_set_enabled(&otbn, kDifOtbnIrqDone, kDifToggleEnabled));
  CHECK_DIF_OK(dif_otbn_write_cmd(&otbn, command));
  CHECK(otbn_platform_wait_for_irq(10000));
}

static void run_stock(uint32_t action) {
  CHECK_DIF_OK(dif_otbn_dmem_write(&otbn, kStockOperand, kStockInput, sizeof(kStockInput)));
  CHECK_DIF_OK(dif_otbn_dmem_write(&otbn, kStockAction, &action, sizeof(action)));
  command_and_wait(kDifOtbnCmdExecute);
}

static void check_sum(void) {
  uint32_t sum[kStockWords];
  CHECK_DIF_OK(dif_otbn_dmem_read(&otbn, kStockResult, sum, sizeof(sum)));
  CHECK_BYTES(sum, kStockSum);
}

static void both_handles_reach_otbn(void) {
  dif_otbn_t other;
  CHECK_DIF_OK(dif_otbn_init(mmio_region_from_addr(OTBN_BASE_ADDR), &other));
  CHECK_DIF_OK(dif_otbn_init_from_dt(kDtOtbn, &otbn));
  CHECK(other.base_addr.base == otbn.base_addr.base);
  test_await_otbn(kDifOtbnStatusIdle);
  CHECK_EQ(status(), kDifOtbnStatusIdle);
  CHECK_EQ(dif_otbn_get_imem_size_bytes(&otbn), 16384);
  CHECK_EQ(dif_otbn_get_dmem_size_bytes(&otbn), 16384);
}

static void bad_arguments_are_refused(void) {
  uint32_t words[2] = {0};
  CHECK_BAD_ARG(dif_otbn_init(otbn.base_addr, NULL));
  CHECK_BAD_ARG(dif_otbn_init_from_dt(1, &otbn));
  CHECK_BAD_ARG(dif_otbn_reset(NULL));
  CHECK_BAD_ARG(dif_otbn_write_cmd(NULL, kDifOtbnCmdExecute));
  CHECK_BAD_ARG(dif_otbn_get_status(&otbn, NULL));
  CHECK_BAD_ARG(dif_otbn_get_err_bits(&otbn, NULL));
  CHECK_BAD_ARG(dif_otbn_get_insn_cnt(NULL, words));
  CHECK_BAD_ARG(dif_otbn_get_load_checksum(&otbn, NULL));
  CHECK_BAD_ARG(dif_otbn_set_ctrl_wfi_enable(NULL, true));
  CHECK_BAD_ARG(dif_otbn_imem_write(&otbn, 0, NULL, 4));
  CHECK_BAD_ARG(dif_otbn_imem_write(&otbn, 2, words, 4));
  CHECK_BAD_ARG(dif_otbn_imem_read(&otbn, 0, words, 3));
  CHECK_BAD_ARG(dif_otbn_imem_read(&otbn, 16380, words, 8));
  CHECK_BAD_ARG(dif_otbn_dmem_write(&otbn, 16384, words, 4));
  CHECK_BAD_ARG(dif_otbn_dmem_write(&otbn, -4u, words, 8));
  CHECK_BAD_ARG(dif_otbn_dmem_read(&otbn, 8, words, -4u));
  CHECK_BAD_ARG(dif_otbn_alert_force(&otbn, 2));
  CHECK_BAD_ARG(dif_otbn_irq_force(&otbn, 1, true));
  CHECK_BAD_ARG(dif_otbn_irq_set_enabled(&otbn, kDifOtbnIrqDone, 2));
  CHECK_BAD_ARG(dif_otbn_irq_restore_all(&otbn, NULL));
}

static void memories_take_unaligned_buffers(void) {
  const char *text = "An odd address, and more than one block of eight words.";
  char copy[48];
  for (size_t shift = 0; shift < 4; ++shift) {
    CHECK_DIF_OK(dif_otbn_imem_write(&otbn, 16384 - 40, text + shift, 40));
    CHECK_DIF_OK(dif_otbn_dmem_write(&otbn, 16384 - 40, text + 4, 40));
    test_mark(copy, sizeof(copy));
    CHECK_DIF_OK(dif_otbn_imem_read(&otbn, 16384 - 40, copy + 3 - shift, 40));
    CHECK(test_same(copy + 3 - shift, text + shift, 40) && test_marked(copy + 43 - shift, 5));
    CHECK_DIF_OK(dif_otbn_dmem_read(&otbn, 16384 - 40, copy + shift, 40));
    CHECK(test_same(copy + shift, text + 4, 40));
  }
}

static void the_interrupt_can_be_forced_masked_and_cleared(void) {
  dif_irq_type_t type;
  dif_otbn_irq_state_snapshot_t state;
  dif_otbn_irq_enable_snapshot_t enables;
  CHECK_DIF_OK(dif_otbn_irq_get_type(&otbn, kDifOtbnIrqDone, &type));
  CHECK_EQ(type, kDifIrqTypeEvent);
  CHECK_DIF_OK(dif_otbn_irq_force(&otbn, kDifOtbnIrqDone, true));
  CHECK(pending() && !otbn_platform_wait_for_irq(20));
  CHECK_DIF_OK(dif_otbn_irq_set_enabled(&otbn, kDifOtbnIrqDone, kDifToggleEnabled));
  CHECK(otbn_platform_wait_for_irq(20));
  CHECK_DIF_OK(dif_otbn_irq_disable_all(&otbn, &enables));
  CHECK_EQ(enabled(), kDifToggleDisabled);
  CHECK_DIF_OK(dif_otbn_irq_restore_all(&otbn, &enables));
  CHECK_EQ(enabled(), kDifToggleEnabled);
  CHECK_DIF_OK(dif_otbn_irq_get_state(&otbn, &state));
  CHECK_DIF_OK(dif_otbn_irq_acknowledge_state(&otbn, state));
  CHECK(!pending());
  CHECK_DIF_OK(dif_otbn_irq_force(&otbn, kDifOtbnIrqDone, true));
  CHECK_DIF_OK(dif_otbn_reset(&otbn));
  CHECK(!pending() && enabled() == kDifToggleDisabled);
  CHECK_DIF_OK(dif_otbn_alert_force(&otbn, kDifOtbnAlertRecov));
}

static void an_application_loads_and_runs(void) {
  const otbn_plain_app_t *app = &kStockPlainApp;
  uint32_t value;
  command_and_wait(kDifOtbnCmdSecWipeImem);
  CHECK_DIF_OK(dif_otbn_clear_load_checksum(&otbn));
  CHECK_DIF_OK(dif_otbn_imem_write(&otbn, 0, app->imem_start, app->imem_end - app->imem_start));
  // A wipe leaves a checksum in progress alone.
  command_and_wait(kDifOtbnCmdSecWipeDmem);
  CHECK_DIF_OK(dif_otbn_dmem_write(&otbn, app->dmem_data_start_addr, app->dmem_data_start,
                                   app->dmem_data_end - app->dmem_data_start));
  CHECK_DIF_OK(dif_otbn_get_load_checksum(&otbn, &value));
  CHECK_EQ(value, app->checksum);
  run_stock(kStockAdd);
  check_sum();
  CHECK_DIF_OK(dif_otbn_get_insn_cnt(&otbn, &value));
  CHECK_EQ(value, kStockInstructions);
}

static void a_pause_needs_its_enable_and_freezes_ctrl(void) {
  dif_otbn_err_bits_t err_bits;
  run_stock(kStockPause);
  CHECK_DIF_OK(dif_otbn_get_err_bits(&otbn, &err_bits));
  CHECK_EQ(err_bits, kDifOtbnErrBitsIllegalInsn);
  CHECK_DIF_OK(dif_otbn_set_ctrl_wfi_enable(&otbn, true));
  run_stock(kStockPause);
  CHECK_EQ(status(), kDifOtbnStatusPaused);
  CHECK_EQ(dif_otbn_set_ctrl_software_errs_fatal(&otbn, true), kDifUnavailable);
  command_and_wait(kDifOtbnCmdResume);
  CHECK_EQ(status(), kDifOtbnStatusIdle);
  check_sum();
}

static void urnd_control_has_its_own_bit(void) {
  CHECK_DIF_OK(dif_otbn_set_ctrl_urnd_ctrl_enable(&otbn, true));
  CHECK_EQ(OTBN_REG(CTRL), 6);
  CHECK(status_ok(otbn_set_ctrl_urnd_ctrl_enable(false)));
  CHECK_EQ(OTBN_REG(CTRL), 2);
}

static void a_software_error_can_be_made_fatal(void) {
  dif_otbn_err_bits_t err_bits;
  CHECK_DIF_OK(dif_otbn_set_ctrl_software_errs_fatal(&otbn, true));
  run_stock(kStockFault);
  CHECK_EQ(status(), kDifOtbnStatusLocked);
  CHECK_DIF_OK(dif_otbn_get_err_bits(&otbn, &err_bits));
  CHECK_EQ(err_bits, kDifOtbnErrBitsIllegalInsn | kDifOtbnErrBitsFatalSoftware);
}

int main(void) {
  RUN(both_handles_reach_otbn);
  RUN(bad_arguments_are_refused);
  RUN(memories_take_unaligned_buffers);
  RUN(the_interrupt_can_be_forced_masked_and_cleared);
  RUN(an_application_loads_and_runs);
  RUN(a_pause_needs_its_enable_and_freezes_ctrl);
  RUN(urnd_control_has_its_own_bit);
  RUN(a_software_error_can_be_made_fatal);
  return 0;
}
