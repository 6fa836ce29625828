// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The driver's loaders.

#include "sw/device/lib/base/lz4.h"
#include "sw/device/lib/base/memory.h"
#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"

// A compressed image is a row of blocks, each led by its own length and that of its contents.
enum { kBlockBytes = 1024, kBlockHeaderBytes = 4 };

/** Checks that the images fit, and empties both memories and the checksum. */
static status_t make_room(size_t imem_words, size_t dmem_words, otbn_addr_t dmem_addr) {
  if (imem_words == 0 || imem_words > OTBN_IMEM_SIZE_WORDS || dmem_words > OTBN_DMEM_SIZE_WORDS ||
      dmem_addr % 4 != 0 || dmem_addr / 4 > OTBN_DMEM_SIZE_WORDS - dmem_words) {
    return OTCRYPTO_BAD_ARGS;
  }
  HARDENED_TRY(otbn_imem_sec_wipe());
  return otbn_dmem_sec_wipe();
}

/** Decodes an image of exactly `len` bytes into one of the memories. */
static status_t write_compressed(mmio_region_t memory, size_t offset, const uint8_t *image,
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
    mmio_region_memcpy_to_mmio32(memory, offset, block, plain);
    image += packed;
    offset += plain;
    len -= plain;
  }
  return OTCRYPTO_OK;
}

status_t otbn_load_app(const otbn_app_t app) {
  HARDENED_TRY(make_room(app.imem_uncompressed_words, app.dmem_uncompressed_words,
                         app.dmem_data_start_addr));
  HARDENED_TRY(write_compressed(OTBN_IMEM, 0, app.imem_compressed_start, app.imem_compressed_end,
                                4 * app.imem_uncompressed_words));
  HARDENED_TRY(write_compressed(OTBN_DMEM, app.dmem_data_start_addr, app.dmem_compressed_start,
                                app.dmem_compressed_end, 4 * app.dmem_uncompressed_words));
  return otbn_require_checksum(app.checksum);
}

status_t otbn_load_plain_app(const otbn_plain_app_t *app) {
  if (app == NULL) {
    return OTCRYPTO_BAD_ARGS;
  }
  size_t imem_len = (size_t)(app->imem_end - app->imem_start);
  size_t dmem_len = (size_t)(app->dmem_data_end - app->dmem_data_start);
  HARDENED_TRY(make_room(words_for(imem_len), words_for(dmem_len), app->dmem_data_start_addr));
  mmio_region_memcpy_to_mmio32(OTBN_IMEM, 0, app->imem_start, imem_len);
  mmio_region_memcpy_to_mmio32(OTBN_DMEM, app->dmem_data_start_addr, app->dmem_data_start,
                               dmem_len);
  return otbn_require_checksum(app->checksum);
}
