// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Checks for firmware tests. The first one that fails ends the run.

#ifndef SW_DEVICE_TESTS_TEST_H_
#define SW_DEVICE_TESTS_TEST_H_

#include "hw/ip/otbn/data/otbn_regs.h"
#include "sw/device/lib/base/memory.h"
#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/lib/pqc/pqc.h"
#include "sw/device/runtime/soc.h"

void test_equal(uint32_t actual, uint32_t expected, const char *text, unsigned line);
void test_status(pqc_status_t actual, pqc_status_t expected, const char *text, unsigned line);
void test_run(void (*test)(void), const char *name);

#define CHECK_EQ(actual, expected) test_equal((actual), (expected), #actual, __LINE__)
#define CHECK(condition) test_equal(!!(condition), true, #condition, __LINE__)
#define CHECK_BYTES(actual, expected) CHECK(test_same((actual), (expected), sizeof(expected)))
#define CHECK_STATUS(call, expected) test_status((call), (expected), #call, __LINE__)
#define CHECK_OK(call) test_status((call), kPqcOk, #call, __LINE__)

/** Runs a test, and checks that it read no word of OTBN's that was never written. */
#define RUN(test) test_run(test, #test)

/** A quick comparison, for buffers that hold nothing secret. */
bool test_same(const void *a, const void *b, size_t len);

/** Fills a buffer with a pattern, and tells whether it is still there. */
void test_mark(void *buffer, size_t len);
bool test_marked(const void *buffer, size_t len);

bool test_zeroed(const void *buffer, size_t len);

/** Excuses the bad reads so far. */
void test_allow_bad_reads(void);

/** The offset of an application's buffer in OTBN's address range. */
#define ON_THE_BUS(app, symbol) (OTBN_DMEM_REG_OFFSET + OTBN_ADDR_T_INIT(app, symbol))

/** Flips bits in the next write, or read, at an offset into OTBN's address range. */
void test_glitch_write(uint32_t offset, uint32_t bits);
void test_glitch_read(uint32_t offset, uint32_t bits);

/** Escalates, and waits until OTBN has locked. */
void test_lock_otbn(void);
void test_reset_otbn(void);

/** Polls until OTBN's STATUS has a value. */
void test_await_otbn(uint32_t status);

#endif  // SW_DEVICE_TESTS_TEST_H_
