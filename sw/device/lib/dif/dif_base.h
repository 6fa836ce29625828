// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The types that all device interface functions (DIFs) share.

#ifndef SW_DEVICE_LIB_DIF_DIF_BASE_H_
#define SW_DEVICE_LIB_DIF_DIF_BASE_H_

typedef enum dif_result {
  kDifOk = 0,
  /** A pointer is null, or a value is misaligned or out of range. Nothing was done. */
  kDifBadArg = 3,
  /** The device's state made it ignore the request. */
  kDifUnavailable = 14,
} dif_result_t;

typedef enum dif_toggle {
  kDifToggleDisabled = 0,
  kDifToggleEnabled = 1,
} dif_toggle_t;

typedef enum dif_irq_type {
  /** Stays pending until it is acknowledged. */
  kDifIrqTypeEvent = 0,
  /** Stays pending until its cause is gone. */
  kDifIrqTypeStatus = 1,
} dif_irq_type_t;

#endif  // SW_DEVICE_LIB_DIF_DIF_BASE_H_
