// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/crypto/drivers/otbn.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/lz4.h"
#include "sw/device/lib/otbn/registers.h"

/** For a function that OpenTitan's driver has too. If both drivers are linked, its own is used. */
#define REPLACEABLE __attribute__((weak))

enum { kMaxRunPolls = 1 << 28 };

// A compressed image is a row of blocks, each led by its own length and that of its contents.
enum { kBlockBytes = 1024, kBlockHeaderBytes = 4 };

static status_t to_status(otbn_io_t result) {
  if (launder32(result) == kOtbnIoOk) {
    return result == kOtbnIoOk ? OTCRYPTO_OK : OTCRYPTO_FATAL_ERR;
  }
  if (result == kOtbnIoBusy || result == kOtbnIoTimeout) {
    return OTCRYPTO_ASYNC_INCOMPLETE;
  }
  return result == kOtbnIoBadArgs ? OTCRYPTO_BAD_ARGS : OTCRYPTO_FATAL_ERR;
}

// Commands and state.

REPLACEABLE status_t otbn_execute(void) {
  HARDENED_TRY(to_status(otbn_io_require_idle()));
  OTBN_REG(CMD) = OTBN_CMD_CMD_VALUE_EXECUTE;
  return OTCRYPTO_OK;
}

REPLACEABLE status_t otbn_busy_wait_for_done(void) {
  HARDENED_TRY(to_status(otbn_io_poll(kMaxRunPolls)));
  return otbn_err_bits_get() == 0 ? OTCRYPTO_OK : OTCRYPTO_RECOV_ERR;
}

REPLACEABLE status_t otbn_imem_sec_wipe(void) {
  return to_status(otbn_io_wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_IMEM));
}

REPLACEABLE status_t otbn_dmem_sec_wipe(void) {
  return to_status(otbn_io_wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM));
}

static status_t set_ctrl(uint32_t bit, bool enable) {
  HARDENED_TRY(to_status(otbn_io_require_idle()));
  OTBN_REG(CTRL) = (OTBN_REG(CTRL) & ~(1u << bit)) | (uint32_t)enable << bit;
  return OTCRYPTO_OK;
}

REPLACEABLE status_t otbn_set_ctrl_software_errs_fatal(bool enable) {
  return set_ctrl(OTBN_CTRL_SOFTWARE_ERRS_FATAL_BIT, enable);
}

REPLACEABLE status_t otbn_set_ctrl_wfi_enable(bool enable) {
  return set_ctrl(OTBN_CTRL_WFI_ENABLED_BIT, enable);
}

status_t otbn_set_ctrl_urnd_ctrl_enable(bool enable) {
  return set_ctrl(OTBN_CTRL_URND_CTRL_ENABLED_BIT, enable);
}

REPLACEABLE uint32_t otbn_err_bits_get(void) { return OTBN_REG(ERR_BITS); }

REPLACEABLE uint32_t otbn_instruction_count_get(void) { return OTBN_REG(INSN_CNT); }

// Loading.

/** Decodes an image of exactly `len` bytes into one of the memories. */
static status_t write_compressed(volatile uint32_t *to, const uint8_t *image,
                                 const uint8_t *image_end, size_t len) {
  uint32_t block[kBlockBytes / 4];
  while (len > 0) {
    if (image_end - image < kBlockHeaderBytes) {
      return OTCRYPTO_BAD_ARGS;
    }
    size_t packed = word_from_bytes(image, 2);
    size_t plain = word_from_bytes(image + 2, 2);
    image += kBlockHeaderBytes;
    if (packed > (size_t)(image_end - image) || plain != size_min(len, kBlockBytes) ||
        !otbn_lz4_decode_block(image, packed, (uint8_t *)block, plain)) {
      return OTCRYPTO_BAD_ARGS;
    }
    otbn_io_copy_to(to, block, plain);
    image += packed;
    to += plain / 4;
    len -= plain;
  }
  return OTCRYPTO_OK;
}

REPLACEABLE status_t otbn_load_app(const otbn_app_t app) {
  HARDENED_TRY(to_status(otbn_io_make_room(app.imem_uncompressed_words, app.dmem_uncompressed_words,
                                           app.dmem_data_start_addr)));
  HARDENED_TRY(write_compressed(&OTBN_IMEM_WORD(0), app.imem_compressed_start,
                                app.imem_compressed_end, 4 * app.imem_uncompressed_words));
  HARDENED_TRY(write_compressed(&OTBN_DMEM_WORD(app.dmem_data_start_addr),
                                app.dmem_compressed_start, app.dmem_compressed_end,
                                4 * app.dmem_uncompressed_words));
  return to_status(otbn_io_require_checksum(app.checksum));
}

status_t otbn_load_plain_app(const otbn_plain_app_t *app) { return to_status(otbn_io_load(app)); }

// Transfers.

/** The size of some words, or one that no range check lets through. */
static size_t bytes_for(size_t num_words) {
  return 4 * size_min(num_words, OTBN_DMEM_SIZE_WORDS + 1);
}

REPLACEABLE status_t otbn_dmem_write(size_t num_words, const uint32_t *src, otbn_addr_t dest) {
  return otbn_dmem_write_bytes(bytes_for(num_words), src, dest);
}

REPLACEABLE status_t otbn_dmem_set(size_t num_words, uint32_t value, otbn_addr_t dest) {
  return to_status(otbn_io_set(dest, value, bytes_for(num_words)));
}

REPLACEABLE status_t otbn_dmem_read(size_t num_words, otbn_addr_t src, uint32_t *dest) {
  return otbn_dmem_read_bytes(bytes_for(num_words), src, dest);
}

status_t otbn_dmem_write_bytes(size_t len, const void *src, otbn_addr_t dest) {
  return to_status(otbn_io_write(dest, src, len));
}

status_t otbn_dmem_read_bytes(size_t len, otbn_addr_t src, void *dest) {
  return to_status(otbn_io_read(src, dest, len));
}

status_t otbn_dmem_compare_bytes(size_t len, otbn_addr_t src, const void *expected) {
  return to_status(otbn_io_compare(src, expected, len));
}
