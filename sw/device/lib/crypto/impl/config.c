// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/crypto/include/config.h"

#include "sw/device/lib/crypto/drivers/otbn.h"

otcrypto_status_t otcrypto_init(otcrypto_key_security_level_t level) {
  (void)level;
  return otbn_dmem_sec_wipe();
}

__attribute__((weak)) otcrypto_status_t otcrypto_eval_exit(otcrypto_status_t status) {
  return status;
}
