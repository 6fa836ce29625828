// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs replay_urnd.s, which takes a mask off by restoring URND to the state that made it. That
// works only once the host has allowed it, so this runs it both ways.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/runtime/soc.h"

OTBN_DECLARE_APP_SYMBOLS(replay_urnd);
OTBN_DECLARE_SYMBOL_ADDR(replay_urnd, plain);
OTBN_DECLARE_SYMBOL_ADDR(replay_urnd, masked);
OTBN_DECLARE_SYMBOL_ADDR(replay_urnd, unmasked);
OTBN_DECLARE_SYMBOL_ADDR(replay_urnd, enabled);

#define ADDR(symbol) OTBN_ADDR_T_INIT(replay_urnd, symbol)

enum { kWords = 64 };

static uint32_t plain[kWords], masked[kWords], unmasked[kWords], enabled;

static status_t run(bool allow) {
  HARDENED_TRY(otbn_set_ctrl_urnd_ctrl_enable(allow));
  HARDENED_TRY(otbn_dmem_write(kWords, plain, ADDR(plain)));
  HARDENED_TRY(otbn_execute());
  HARDENED_TRY(otbn_busy_wait_for_done());
  HARDENED_TRY(otbn_dmem_read(1, ADDR(enabled), &enabled));
  HARDENED_TRY(otbn_dmem_read(kWords, ADDR(masked), masked));
  return otbn_dmem_read(kWords, ADDR(unmasked), unmasked);
}

static unsigned words_as_in_plain(const uint32_t *words) {
  unsigned count = 0;
  for (size_t i = 0; i < kWords; ++i) {
    count += words[i] == plain[i];
  }
  return count;
}

/** The mask must hide every word, and come off exactly if restoring is allowed. */
static bool check(bool allow) {
  if (!status_ok(run(allow))) {
    soc_printf("The run failed.\n");
    return false;
  }
  unsigned hidden = kWords - words_as_in_plain(masked);
  unsigned recovered = words_as_in_plain(unmasked);
  soc_printf("URND control %s: %u words masked, %u recovered\n", enabled ? "on" : "off", hidden,
             recovered);
  return enabled == allow && hidden == kWords && recovered == (allow ? kWords : 0);
}

int main(void) {
  for (size_t i = 0; i < kWords; ++i) {
    plain[i] = i;
  }
  if (!status_ok(otbn_load_app(OTBN_APP_T_INIT(replay_urnd)))) {
    return 1;
  }
  return check(true) && check(false) ? 0 : 1;
}
