// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// General macros.

#ifndef SW_DEVICE_LIB_BASE_MACROS_H_
#define SW_DEVICE_LIB_BASE_MACROS_H_

#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))

#define OT_WARN_UNUSED_RESULT __attribute__((warn_unused_result))

#endif  // SW_DEVICE_LIB_BASE_MACROS_H_
