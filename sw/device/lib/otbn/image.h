// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// An application's plain image and its symbols, as the object that otbn_build.py embeds defines
// them. All the macros give constants, so they also serve outside a function. The two types are
// public, through crypto/drivers/otbn.h.

#ifndef SW_DEVICE_LIB_OTBN_IMAGE_H_
#define SW_DEVICE_LIB_OTBN_IMAGE_H_

#include <stdint.h>

/** A byte address in DMEM. */
typedef uint32_t otbn_addr_t;

// Internal. A symbol's bytes go by a name of their own here, since OpenTitan's headers declare the
// symbol itself with more than one type. A `local` one is where the host keeps a copy, and a
// `remote` one is a place in OTBN's memory.

#define OTBN_BYTES_(side, app, symbol) otbn_##side##_##app##_##symbol
#define OTBN_DECLARE_BYTES_(side, app, symbol) \
  extern const uint8_t OTBN_BYTES_(side, app,  \
                                   symbol)[] __asm__("_otbn_" #side "_app_" #app "_" #symbol)

/** Internal. Declares, and gives, the address of a symbol in OTBN's memory. */
#define OTBN_DECLARE_ADDR(app, symbol) OTBN_DECLARE_BYTES_(remote, app, symbol)
#define OTBN_ADDR(app, symbol) ((otbn_addr_t)(uintptr_t)OTBN_BYTES_(remote, app, symbol))

/** An application with plain images, which take more flash but load several times faster. */
typedef struct otbn_plain_app {
  const uint8_t *imem_start;
  const uint8_t *imem_end;
  const uint8_t *dmem_data_start;
  const uint8_t *dmem_data_end;
  otbn_addr_t dmem_data_start_addr;
  /** LOAD_CHECKSUM after both images have been written. */
  uint32_t checksum;
} otbn_plain_app_t;

/** Internal. Declares, and gives, an application's plain image. */
#define OTBN_DECLARE_IMAGE(app)                      \
  OTBN_DECLARE_BYTES_(local, app, _imem_start);      \
  OTBN_DECLARE_BYTES_(local, app, _imem_end);        \
  OTBN_DECLARE_BYTES_(local, app, _dmem_data_start); \
  OTBN_DECLARE_BYTES_(local, app, _dmem_data_end);   \
  OTBN_DECLARE_ADDR(app, _dmem_data_start);          \
  OTBN_DECLARE_ADDR(app, _checksum)
#define OTBN_IMAGE(app)                                             \
  ((otbn_plain_app_t){                                              \
      .imem_start = OTBN_BYTES_(local, app, _imem_start),           \
      .imem_end = OTBN_BYTES_(local, app, _imem_end),               \
      .dmem_data_start = OTBN_BYTES_(local, app, _dmem_data_start), \
      .dmem_data_end = OTBN_BYTES_(local, app, _dmem_data_end),     \
      .dmem_data_start_addr = OTBN_ADDR(app, _dmem_data_start),     \
      .checksum = OTBN_ADDR(app, _checksum),                        \
  })

#endif  // SW_DEVICE_LIB_OTBN_IMAGE_H_
