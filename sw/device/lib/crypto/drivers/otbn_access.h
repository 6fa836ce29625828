// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. OTBN's memories as regions, beside its registers.

#ifndef SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_
#define SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_

#include "sw/device/lib/base/mmio.h"
#include "sw/device/lib/base/otbn_platform.h"
#include "sw/device/lib/otbn/registers.h"

#define OTBN_IMEM mmio_region_from_addr((uintptr_t)&OTBN_IMEM_WORD(0))
#define OTBN_DMEM mmio_region_from_addr((uintptr_t)&OTBN_DMEM_WORD(0))

#endif  // SW_DEVICE_LIB_CRYPTO_DRIVERS_OTBN_ACCESS_H_
