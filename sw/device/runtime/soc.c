// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/runtime/soc.h"

#include <stdarg.h>

#include "sw/device/lib/otbn/bytes.h"

typedef uint32_t __attribute__((may_alias)) buffer_word_t;

#define PIPE_BYTE (*(volatile uint8_t *)&SOC->pipe)

void soc_exit(int status) {
  for (;;) {
    SOC->exit = (uint32_t)status;
  }
}

static void print_number(unsigned value, unsigned base, int digits) {
  if (value >= base || digits > 1) {
    print_number(value / base, base, digits - 1);
  }
  SOC->console = "0123456789abcdef"[value % base];
}

void soc_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format != '\0'; ++format) {
    if (*format != '%') {
      SOC->console = *format;
    } else if (*++format == 's') {
      for (const char *text = va_arg(arguments, const char *); *text != '\0'; ++text) {
        SOC->console = *text;
      }
    } else {
      int digits = 0;
      for (; *format >= '0' && *format <= '9'; ++format) {
        digits = 10 * digits + *format - '0';
      }
      print_number(va_arg(arguments, unsigned), *format == 'x' ? 16 : 10, digits);
    }
  }
  va_end(arguments);
}

void soc_read(void *buffer, size_t len) {
  uint8_t *bytes = buffer;
  for (; len >= 4 && (uintptr_t)bytes % 4 == 0; len -= 4, bytes += 4) {
    *(buffer_word_t *)bytes = SOC->pipe;
  }
  for (; len > 0; --len) {
    *bytes++ = PIPE_BYTE;
  }
}

void soc_write(const void *buffer, size_t len) {
  const uint8_t *bytes = buffer;
  for (; len >= 4 && (uintptr_t)bytes % 4 == 0; len -= 4, bytes += 4) {
    SOC->pipe = *(const buffer_word_t *)bytes;
  }
  for (; len > 0; --len) {
    PIPE_BYTE = *bytes++;
  }
}

void soc_sideload(const uint8_t shares[2 * 4 * kSocShareWords]) {
  for (size_t i = 0; i < 2 * kSocShareWords; ++i) {
    SOC->key[i / kSocShareWords][i % kSocShareWords] = word_from_bytes(shares + 4 * i, 4);
  }
  SOC->key_valid = true;
}

/** Called by start.S for a trap that has no handler. */
_Noreturn void soc_trap(unsigned cause, unsigned pc, unsigned value) {
  soc_printf("Ibex trapped: mcause 0x%x, mepc 0x%x, mtval 0x%x\n", cause, pc, value);
  soc_exit(1);
}
