// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control block of the simulated system (hw/top_pqc/rtl/soc_control.sv).

#ifndef SW_DEVICE_RUNTIME_SOC_H_
#define SW_DEVICE_RUNTIME_SOC_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kSocShareWords = 12 };

typedef struct soc_control {
  /** A write ends the simulation with this status. */
  uint32_t exit;
  /** A write prints a character. */
  uint32_t console;
  /** An access of 1, 2 or 4 bytes moves as many to or from the process that runs the system. */
  uint32_t pipe;
  /** Each read gives a new pseudo-random word. */
  uint32_t random;
  /** Counts cycles, also while Ibex sleeps. */
  uint32_t cycles;
  /** Counts down from the value written. At zero the timer interrupt is pending. */
  uint32_t alarm;
  /** Counts the cycles in which OTBN executes, without pauses and waits for entropy. */
  uint32_t otbn_cycles;
  /** Falls to the lowest address of RAM that is written: that of the stack's deepest word. */
  uint32_t lowest_store;
  /** Counts reads from OTBN with wrong check bits, at which a hardened Ibex would trap. */
  uint32_t bad_reads;
  /** The soc_fault_t that are in force. */
  uint32_t faults;
  /** An offset into OTBN's address range, plus 1 for a write or 0 for a read. */
  uint32_t glitch_addr;
  /** The data bits to flip in the next such access, and only in that. */
  uint32_t glitch_bits;
  /** Whether the key manager offers a key to OTBN, and the key's two shares. */
  uint32_t key_valid;
  uint32_t key[2][kSocShareWords];
} soc_control_t;

typedef enum soc_fault {
  kSocFaultRndRepeats = 1 << 0,
  kSocFaultRndNotFips = 1 << 1,
  kSocFaultEscalate = 1 << 2,
  kSocFaultResetOtbn = 1 << 3,
} soc_fault_t;

#define SOC ((volatile soc_control_t *)0x00020000)

/** Where the stack begins, from the linker script. */
extern uint32_t soc_stack_top[];

/** For a large buffer that the start-up code need not clear. */
#define SOC_UNCLEARED __attribute__((section(".noinit"), aligned(4)))

typedef struct soc_cost {
  uint32_t cycles;
  uint32_t stack_bytes;
} soc_cost_t;

/** Gives the value of `call`. Adds its cycles to `*cost`, and raises the stack's depth to its. */
#define SOC_MEASURE(cost, call)                                                        \
  ({                                                                                   \
    uintptr_t stack_;                                                                  \
    __asm__ volatile("mv %0, sp" : "=r"(stack_));                                      \
    SOC->lowest_store = stack_;                                                        \
    uint32_t start_ = SOC->cycles;                                                     \
    __typeof__(call) value_ = (call);                                                  \
    (cost)->cycles += SOC->cycles - start_;                                            \
    uint32_t depth_ = stack_ - SOC->lowest_store;                                      \
    (cost)->stack_bytes = depth_ > (cost)->stack_bytes ? depth_ : (cost)->stack_bytes; \
    value_;                                                                            \
  })

/** The bits of mie and mip. OTBN drives Ibex's external interrupt. */
enum { kSocIrqTimer = 1 << 7, kSocIrqOtbn = 1 << 11 };

/** Clears mstatus.MIE, so that no handler runs. Returns what soc_restore_traps() takes. */
static inline uint32_t soc_mask_traps(void) {
  uint32_t mstatus;
  __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus) : : "memory");
  return mstatus & 8;
}

static inline void soc_restore_traps(uint32_t traps) {
  __asm__ volatile("csrs mstatus, %0" : : "r"(traps) : "memory");
}

/** Lets OTBN's interrupt call soc_otbn_handler(). */
static inline void soc_enable_otbn_irq(void) {
  __asm__ volatile("csrs mie, %0\n\tcsrsi mstatus, 8" : : "r"(kSocIrqOtbn) : "memory");
}

/** Firmware that enables the interrupt defines this, with __attribute__((interrupt)). */
void soc_otbn_handler(void);

__attribute__((noreturn)) void soc_exit(int status);

/** Prints to the console. Knows only %s, %u and %x, the last two also in the form %02x. */
__attribute__((format(printf, 1, 2))) void soc_printf(const char *format, ...);

/** Move bytes through the pipe. The simulation ends if the input does. */
void soc_read(void *buffer, size_t len);
void soc_write(const void *buffer, size_t len);

/** Makes the key manager offer the key whose shares are 48 little-endian bytes each. */
void soc_sideload(const uint8_t shares[2 * 4 * kSocShareWords]);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_RUNTIME_SOC_H_
