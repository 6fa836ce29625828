// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Every bus access of each DIF function, on a mock region. OpenTitan's unit tests demand the same.

#include <cstdio>
#include <string>

#include "sw/device/lib/dif/dif_otbn.h"

namespace {

constexpr uintptr_t kToken = 0x1234;

std::string accesses;
/** What every register reads as, and whether a write changes that. */
uint32_t contents;
bool writable;
int failures;

void Record(mmio_region_t region, const char *kind, size_t offset, size_t value) {
  char text[40];
  std::snprintf(text, sizeof(text), "%s %zx %zx;", region.token == kToken ? kind : "?", offset,
                value);
  accesses += text;
}

void Check(int line, dif_result_t result, dif_result_t expected, const char *expected_accesses) {
  if (result != expected || accesses != expected_accesses) {
    std::printf("line %d: result %d after \"%s\"\n", line, result, accesses.c_str());
    ++failures;
  }
}

}  // namespace

uint32_t dt_otbn_primary_reg_block(dt_otbn_t) { return kToken; }

mmio_region_t mmio_region_from_addr(uintptr_t address) { return {address}; }

uint32_t mmio_region_read32(mmio_region_t region, ptrdiff_t offset) {
  Record(region, "read", static_cast<size_t>(offset), contents);
  return contents;
}

void mmio_region_write32(mmio_region_t region, ptrdiff_t offset, uint32_t value) {
  Record(region, "write", static_cast<size_t>(offset), value);
  contents = writable ? value : contents;
}

void mmio_region_memcpy_to_mmio32(mmio_region_t region, uint32_t offset, const void *, size_t len) {
  Record(region, "copy to", offset, len);
}

void mmio_region_memcpy_from_mmio32(mmio_region_t region, uint32_t offset, void *, size_t len) {
  Record(region, "copy from", offset, len);
}

#define GIVES(result, before, call, expected) \
  (accesses.clear(), contents = (before), Check(__LINE__, (call), (result), (expected)))
#define MAKES(before, call, expected) GIVES(kDifOk, before, call, expected)
#define REFUSED(call) GIVES(kDifBadArg, 0, call, "")
#define HOLDS(condition) MAKES(0, (condition) ? kDifOk : kDifBadArg, "")

int main() {
  dif_otbn_t handle;
  const dif_otbn_t *otbn = &handle;
  dt_otbn_t dt = kDtOtbnCount;
  MAKES(0, dif_otbn_init(mmio_region_from_addr(kToken), &handle), "");
  REFUSED(dif_otbn_get_dt(otbn, &dt));
  REFUSED(dif_otbn_init_from_dt(kDtOtbnCount, &handle));
  MAKES(0, dif_otbn_init_from_dt(kDtOtbn, &handle), "");
  MAKES(0, dif_otbn_get_dt(otbn, &dt), "");
  HOLDS(dt == kDtOtbn);

  uint32_t words[2];
  dif_otbn_status_t status;
  dif_otbn_err_bits_t err_bits;
  MAKES(0, dif_otbn_reset(otbn), "write 4 0;write 0 ffffffff;");
  MAKES(0, dif_otbn_write_cmd(otbn, kDifOtbnCmdExecute), "write 10 d8;");
  MAKES(0, dif_otbn_write_cmd(otbn, kDifOtbnCmdSecWipeDmem), "write 10 c3;");
  MAKES(0, dif_otbn_write_cmd(otbn, kDifOtbnCmdSecWipeImem), "write 10 1e;");
  MAKES(0, dif_otbn_write_cmd(otbn, kDifOtbnCmdResume), "write 10 a6;");
  MAKES(5, dif_otbn_get_status(otbn, &status), "read 18 5;");
  MAKES(16, dif_otbn_get_err_bits(otbn, &err_bits), "read 1c 10;");
  MAKES(7, dif_otbn_get_insn_cnt(otbn, &words[0]), "read 24 7;");
  MAKES(9, dif_otbn_get_load_checksum(otbn, &words[1]), "read 28 9;");
  HOLDS(status == kDifOtbnStatusPaused && err_bits == kDifOtbnErrBitsLoop);
  HOLDS(words[0] == 7 && words[1] == 9);
  MAKES(9, dif_otbn_clear_load_checksum(otbn), "write 28 0;");

  GIVES(kDifUnavailable, 0, dif_otbn_set_ctrl_wfi_enable(otbn, true),
        "read 14 0;write 14 2;read 14 0;");
  writable = true;
  MAKES(2, dif_otbn_set_ctrl_software_errs_fatal(otbn, true), "read 14 2;write 14 3;read 14 3;");
  MAKES(3, dif_otbn_set_ctrl_wfi_enable(otbn, false), "read 14 3;write 14 1;read 14 1;");
  MAKES(1, dif_otbn_set_ctrl_urnd_ctrl_enable(otbn, true), "read 14 1;write 14 5;read 14 5;");

  MAKES(0, dif_otbn_imem_write(otbn, 4, words, 8), "copy to 4004 8;");
  MAKES(0, dif_otbn_imem_read(otbn, 0x3ff8, words, 8), "copy from 7ff8 8;");
  MAKES(0, dif_otbn_dmem_write(otbn, 0x3ffc, words, 4), "copy to bffc 4;");
  MAKES(0, dif_otbn_dmem_read(otbn, 0, words, 8), "copy from 8000 8;");
  REFUSED(dif_otbn_dmem_write(otbn, 0x3ffc, words, 8));
  REFUSED(dif_otbn_imem_read(otbn, 2, words, 4));

  bool pending;
  dif_irq_type_t type;
  dif_toggle_t enabled;
  const dt_otbn_irq_t irq = kDtOtbnIrqDone;
  MAKES(0, dif_otbn_alert_force(otbn, kDifOtbnAlertRecov), "write c 2;");
  MAKES(0, dif_otbn_irq_get_type(otbn, irq, &type), "");
  MAKES(1, dif_otbn_irq_get_state(otbn, &words[0]), "read 0 1;");
  MAKES(1, dif_otbn_irq_is_pending(otbn, irq, &pending), "read 0 1;");
  MAKES(0, dif_otbn_irq_acknowledge_state(otbn, words[0]), "write 0 1;");
  MAKES(0, dif_otbn_irq_acknowledge_all(otbn), "write 0 ffffffff;");
  MAKES(0, dif_otbn_irq_acknowledge(otbn, irq), "write 0 1;");
  MAKES(0, dif_otbn_irq_force(otbn, irq, true), "write 8 1;");
  MAKES(1, dif_otbn_irq_get_enabled(otbn, irq, &enabled), "read 4 1;");
  HOLDS(pending && type == kDifIrqTypeEvent && enabled == kDifToggleEnabled);
  MAKES(0, dif_otbn_irq_set_enabled(otbn, irq, kDifToggleEnabled), "read 4 0;write 4 1;");
  MAKES(1, dif_otbn_irq_set_enabled(otbn, irq, kDifToggleDisabled), "read 4 1;write 4 0;");
  MAKES(1, dif_otbn_irq_disable_all(otbn, nullptr), "write 4 0;");
  MAKES(1, dif_otbn_irq_disable_all(otbn, &words[1]), "read 4 1;write 4 0;");
  MAKES(0, dif_otbn_irq_restore_all(otbn, &words[1]), "write 4 1;");
  REFUSED(dif_otbn_irq_set_enabled(nullptr, irq, kDifToggleEnabled));
  return failures != 0;
}
