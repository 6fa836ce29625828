// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/dif/dif_otbn.h"

// An offset is 16 bits wide, which fits OpenTitan's mmio.h, where offsets are signed, and ours.

static dif_result_t read_register(const dif_otbn_t *otbn, uint16_t offset, uint32_t *value) {
  if (otbn == NULL || value == NULL) {
    return kDifBadArg;
  }
  *value = mmio_region_read32(otbn->base_addr, offset);
  return kDifOk;
}

static dif_result_t write_register(const dif_otbn_t *otbn, uint16_t offset, uint32_t value) {
  if (otbn == NULL) {
    return kDifBadArg;
  }
  mmio_region_write32(otbn->base_addr, offset, value);
  return kDifOk;
}

/** Changes one bit of CTRL, and checks that it took. */
static dif_result_t set_ctrl(const dif_otbn_t *otbn, uint32_t bit, bool set) {
  if (otbn == NULL) {
    return kDifBadArg;
  }
  uint32_t value = mmio_region_read32(otbn->base_addr, OTBN_CTRL_REG_OFFSET);
  value = (value & ~(1u << bit)) | (uint32_t)set << bit;
  mmio_region_write32(otbn->base_addr, OTBN_CTRL_REG_OFFSET, value);
  return mmio_region_read32(otbn->base_addr, OTBN_CTRL_REG_OFFSET) == value ? kDifOk
                                                                            : kDifUnavailable;
}

dif_result_t dif_otbn_reset(const dif_otbn_t *otbn) {
  dif_result_t result = dif_otbn_irq_disable_all(otbn, NULL);
  return result == kDifOk ? dif_otbn_irq_acknowledge_all(otbn) : result;
}

dif_result_t dif_otbn_write_cmd(const dif_otbn_t *otbn, dif_otbn_cmd_t cmd) {
  return write_register(otbn, OTBN_CMD_REG_OFFSET, cmd);
}

dif_result_t dif_otbn_get_status(const dif_otbn_t *otbn, dif_otbn_status_t *status) {
  if (otbn == NULL || status == NULL) {
    return kDifBadArg;
  }
  *status = (dif_otbn_status_t)mmio_region_read32(otbn->base_addr, OTBN_STATUS_REG_OFFSET);
  return kDifOk;
}

dif_result_t dif_otbn_get_err_bits(const dif_otbn_t *otbn, dif_otbn_err_bits_t *err_bits) {
  if (otbn == NULL || err_bits == NULL) {
    return kDifBadArg;
  }
  *err_bits = (dif_otbn_err_bits_t)mmio_region_read32(otbn->base_addr, OTBN_ERR_BITS_REG_OFFSET);
  return kDifOk;
}

dif_result_t dif_otbn_get_insn_cnt(const dif_otbn_t *otbn, uint32_t *insn_cnt) {
  return read_register(otbn, OTBN_INSN_CNT_REG_OFFSET, insn_cnt);
}

dif_result_t dif_otbn_get_load_checksum(const dif_otbn_t *otbn, uint32_t *checksum) {
  return read_register(otbn, OTBN_LOAD_CHECKSUM_REG_OFFSET, checksum);
}

dif_result_t dif_otbn_clear_load_checksum(const dif_otbn_t *otbn) {
  return write_register(otbn, OTBN_LOAD_CHECKSUM_REG_OFFSET, 0);
}

dif_result_t dif_otbn_set_ctrl_software_errs_fatal(const dif_otbn_t *otbn, bool enable) {
  return set_ctrl(otbn, OTBN_CTRL_SOFTWARE_ERRS_FATAL_BIT, enable);
}

dif_result_t dif_otbn_set_ctrl_wfi_enable(const dif_otbn_t *otbn, bool enable) {
  return set_ctrl(otbn, OTBN_CTRL_WFI_ENABLED_BIT, enable);
}

dif_result_t dif_otbn_set_ctrl_urnd_ctrl_enable(const dif_otbn_t *otbn, bool enable) {
  return set_ctrl(otbn, OTBN_CTRL_URND_CTRL_ENABLED_BIT, enable);
}

/** One of the two memories, as the bus shows it. */
typedef struct window {
  uint32_t offset;
  uint32_t size;
} window_t;

static const window_t kImem = {OTBN_IMEM_REG_OFFSET, OTBN_IMEM_SIZE_BYTES};
static const window_t kDmem = {OTBN_DMEM_REG_OFFSET, OTBN_DMEM_SIZE_BYTES};

static bool fits(window_t window, uint32_t offset, size_t len) {
  return (offset | len) % 4 == 0 && len <= window.size && offset <= window.size - len;
}

static dif_result_t write_memory(const dif_otbn_t *otbn, uint32_t offset, const void *src,
                                 size_t len, window_t window) {
  if (otbn == NULL || src == NULL || !fits(window, offset, len)) {
    return kDifBadArg;
  }
  mmio_region_memcpy_to_mmio32(otbn->base_addr, window.offset + offset, src, len);
  return kDifOk;
}

static dif_result_t read_memory(const dif_otbn_t *otbn, uint32_t offset, void *dest, size_t len,
                                window_t window) {
  if (otbn == NULL || dest == NULL || !fits(window, offset, len)) {
    return kDifBadArg;
  }
  mmio_region_memcpy_from_mmio32(otbn->base_addr, window.offset + offset, dest, len);
  return kDifOk;
}

dif_result_t dif_otbn_imem_write(const dif_otbn_t *otbn, uint32_t offset_bytes, const void *src,
                                 size_t len_bytes) {
  return write_memory(otbn, offset_bytes, src, len_bytes, kImem);
}

dif_result_t dif_otbn_imem_read(const dif_otbn_t *otbn, uint32_t offset_bytes, void *dest,
                                size_t len_bytes) {
  return read_memory(otbn, offset_bytes, dest, len_bytes, kImem);
}

dif_result_t dif_otbn_dmem_write(const dif_otbn_t *otbn, uint32_t offset_bytes, const void *src,
                                 size_t len_bytes) {
  return write_memory(otbn, offset_bytes, src, len_bytes, kDmem);
}

dif_result_t dif_otbn_dmem_read(const dif_otbn_t *otbn, uint32_t offset_bytes, void *dest,
                                size_t len_bytes) {
  return read_memory(otbn, offset_bytes, dest, len_bytes, kDmem);
}

size_t dif_otbn_get_imem_size_bytes(const dif_otbn_t *otbn) {
  (void)otbn;
  return kImem.size;
}

size_t dif_otbn_get_dmem_size_bytes(const dif_otbn_t *otbn) {
  (void)otbn;
  return kDmem.size;
}
