// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The OTBN driver: loads any application, runs it, and moves its data. Names and signatures are
// those of OpenTitan's crypto library, but for the last five functions.
//
// A function that needs OTBN stopped returns OTCRYPTO_ASYNC_INCOMPLETE while it is busy, and
// OTCRYPTO_FATAL_ERR once it is locked. A null pointer or an address range outside DMEM gives
// OTCRYPTO_BAD_ARGS, and a wrong LOAD_CHECKSUM gives OTCRYPTO_FATAL_ERR.

#ifndef SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_H_
#define SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sw/device/lib/crypto/impl/status.h"
#include "sw/device/lib/otbn/image.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  kOtbnWideWordNumBits = 256,
  kOtbnWideWordNumBytes = kOtbnWideWordNumBits / 8,
  kOtbnWideWordNumWords = kOtbnWideWordNumBits / 32,
};

// An application's symbols, as the object that otbn_build.py embeds defines them. A PTR is where
// the host keeps a copy; an ADDR is a place in OTBN's memory.

#define OTBN_SYMBOL_PTR(app, symbol) _otbn_local_app_##app##_##symbol
#define OTBN_SYMBOL_ADDR(app, symbol) _otbn_remote_app_##app##_##symbol
#define OTBN_DECLARE_SYMBOL_PTR(app, symbol) \
  extern const otbn_symbol_t OTBN_SYMBOL_PTR(app, symbol)[]
#define OTBN_DECLARE_SYMBOL_ADDR(app, symbol) \
  extern const otbn_symbol_t OTBN_SYMBOL_ADDR(app, symbol)[]

// C has no expression that is both a constant and able to name an undeclared symbol, so the
// initialisers have two forms. The default is the first here, and the second in an OpenTitan tree.
// otbn_symbol_t and the names that end in _ are internal.
#if defined(OTBN_CONSTANT_SYMBOLS) && OTBN_CONSTANT_SYMBOLS

// Constants, which also serve outside a function.
typedef uint8_t otbn_symbol_t;
#define OTBN_ADDR_T_INIT(app, symbol) ((uint32_t)(uintptr_t)OTBN_SYMBOL_ADDR(app, symbol))
#define OTBN_IMAGE_WORDS_(app, memory) OTBN_ADDR_T_INIT(app, memory##_uncompressed_words)

#else

// Statements, which need no declaration and stay absolute in position-independent code.
typedef uint32_t otbn_symbol_t;
#define OTBN_ADDR_T_INIT(app, symbol) OTBN_ABSOLUTE_(app, symbol)
#define OTBN_ABSOLUTE_(app, symbol)                                    \
  __extension__({                                                      \
    uint32_t address_;                                                 \
    __asm__("lui %0, %%hi(_otbn_remote_app_" #app "_" #symbol          \
            ")\n\t"                                                    \
            "addi %0, %0, %%lo(_otbn_remote_app_" #app "_" #symbol ")" \
            : "=r"(address_));                                         \
    address_;                                                          \
  })
#define OTBN_IMAGE_WORDS_(app, memory) (OTBN_ADDR_T_INIT(app, memory##_uncompressed_bytes) / 4)

#endif

/** An application with compressed images. */
typedef struct otbn_app {
  const uint8_t *imem_compressed_start;
  const uint8_t *imem_compressed_end;
  size_t imem_uncompressed_words;
  const uint8_t *dmem_compressed_start;
  const uint8_t *dmem_compressed_end;
  size_t dmem_uncompressed_words;
  otbn_addr_t dmem_data_start_addr;
  /** LOAD_CHECKSUM after both images have been written. */
  uint32_t checksum;
} otbn_app_t;

/** Declares what OTBN_APP_T_INIT and OTBN_PLAIN_APP_T_INIT refer to. */
#define OTBN_DECLARE_APP_SYMBOLS(app)                     \
  OTBN_DECLARE_SYMBOL_PTR(app, imem_compressed_start);    \
  OTBN_DECLARE_SYMBOL_PTR(app, imem_compressed_end);      \
  OTBN_DECLARE_SYMBOL_ADDR(app, imem_uncompressed_words); \
  OTBN_DECLARE_SYMBOL_PTR(app, dmem_compressed_start);    \
  OTBN_DECLARE_SYMBOL_PTR(app, dmem_compressed_end);      \
  OTBN_DECLARE_SYMBOL_ADDR(app, dmem_uncompressed_words); \
  OTBN_DECLARE_SYMBOL_PTR(app, _imem_start);              \
  OTBN_DECLARE_SYMBOL_PTR(app, _imem_end);                \
  OTBN_DECLARE_SYMBOL_PTR(app, _dmem_data_start);         \
  OTBN_DECLARE_SYMBOL_PTR(app, _dmem_data_end);           \
  OTBN_DECLARE_SYMBOL_ADDR(app, _dmem_data_start);        \
  OTBN_DECLARE_SYMBOL_ADDR(app, _checksum)

#define OTBN_APP_T_INIT(app)                                                                 \
  ((otbn_app_t){                                                                             \
      .imem_compressed_start = (const uint8_t *)OTBN_SYMBOL_PTR(app, imem_compressed_start), \
      .imem_compressed_end = (const uint8_t *)OTBN_SYMBOL_PTR(app, imem_compressed_end),     \
      .imem_uncompressed_words = OTBN_IMAGE_WORDS_(app, imem),                               \
      .dmem_compressed_start = (const uint8_t *)OTBN_SYMBOL_PTR(app, dmem_compressed_start), \
      .dmem_compressed_end = (const uint8_t *)OTBN_SYMBOL_PTR(app, dmem_compressed_end),     \
      .dmem_uncompressed_words = OTBN_IMAGE_WORDS_(app, dmem),                               \
      .dmem_data_start_addr = OTBN_ADDR_T_INIT(app, _dmem_data_start),                       \
      .checksum = OTBN_ADDR_T_INIT(app, _checksum),                                          \
  })

#define OTBN_PLAIN_APP_T_INIT(app)                                                \
  ((otbn_plain_app_t){                                                            \
      .imem_start = (const uint8_t *)OTBN_SYMBOL_PTR(app, _imem_start),           \
      .imem_end = (const uint8_t *)OTBN_SYMBOL_PTR(app, _imem_end),               \
      .dmem_data_start = (const uint8_t *)OTBN_SYMBOL_PTR(app, _dmem_data_start), \
      .dmem_data_end = (const uint8_t *)OTBN_SYMBOL_PTR(app, _dmem_data_end),     \
      .dmem_data_start_addr = OTBN_ADDR_T_INIT(app, _dmem_data_start),            \
      .checksum = OTBN_ADDR_T_INIT(app, _checksum),                               \
  })

/** Unless `expression` is OK, wipes DMEM and returns it, as an error, from the calling function. */
#define HARDENED_TRY_WIPE_DMEM(expression)                        \
  do {                                                            \
    status_t tried_ = (expression);                               \
    if (launder32((uint32_t)tried_.value) != kHardenedBoolTrue || \
        tried_.value != kHardenedBoolTrue) {                      \
      (void)otbn_dmem_sec_wipe();                                 \
      tried_.value |= INT32_MIN;                                  \
      return tried_;                                              \
    }                                                             \
  } while (false)

/** Wipes both memories, writes the application's images and checks LOAD_CHECKSUM. */
status_t otbn_load_app(const otbn_app_t app);

/** Writes words in random order and checks LOAD_CHECKSUM. OTBN may be paused. */
status_t otbn_dmem_write(size_t num_words, const uint32_t *src, otbn_addr_t dest);

/** As otbn_dmem_write(), with every word equal to `value`. */
status_t otbn_dmem_set(size_t num_words, uint32_t value, otbn_addr_t dest);

/** Reads words in random order. OTBN may be paused. */
status_t otbn_dmem_read(size_t num_words, otbn_addr_t src, uint32_t *dest);

/** Starts the loaded application. */
status_t otbn_execute(void);

/**
 * Polls until OTBN stops.
 *
 * @return OTCRYPTO_RECOV_ERR if ERR_BITS is not zero; OTCRYPTO_ASYNC_INCOMPLETE if OTBN has paused,
 * or is still busy after 2^28 polls.
 */
status_t otbn_busy_wait_for_done(void);

/** Wipe a memory, wait up to 2^20 polls for that to finish, and clear LOAD_CHECKSUM. */
status_t otbn_imem_sec_wipe(void);
status_t otbn_dmem_sec_wipe(void);

status_t otbn_set_ctrl_software_errs_fatal(bool enable);
status_t otbn_set_ctrl_wfi_enable(bool enable);

/** ERR_BITS and INSN_CNT, which describe the last run. */
uint32_t otbn_err_bits_get(void);
uint32_t otbn_instruction_count_get(void);

/** Lets applications stop, restart and reseed URND. */
status_t otbn_set_ctrl_urnd_ctrl_enable(bool enable);

/** As otbn_load_app(). */
status_t otbn_load_plain_app(const otbn_plain_app_t *app);

/** As otbn_dmem_write(), for a buffer of any length and alignment. Zeros complete the last word. */
status_t otbn_dmem_write_bytes(size_t len, const void *src, otbn_addr_t dest);

/** As otbn_dmem_read(), for a buffer of any length and alignment. */
status_t otbn_dmem_read_bytes(size_t len, otbn_addr_t src, void *dest);

/** Reads words in random order, and gives OTCRYPTO_FATAL_ERR unless they equal `expected`. */
status_t otbn_dmem_compare_bytes(size_t len, otbn_addr_t src, const void *expected);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_H_
