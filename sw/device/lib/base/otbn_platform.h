// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The platform functions, and OTBN's address for a chip that is not built in an OpenTitan tree.

#ifndef SW_DEVICE_LIB_BASE_OTBN_PLATFORM_H_
#define SW_DEVICE_LIB_BASE_OTBN_PLATFORM_H_

#include "sw/device/lib/otbn/platform.h"

#ifndef OTBN_BASE_ADDR
/** Where OTBN's registers begin: Earl Grey's address, unless the build gives another. */
#define OTBN_BASE_ADDR 0x41130000u
#endif

#endif  // SW_DEVICE_LIB_BASE_OTBN_PLATFORM_H_
