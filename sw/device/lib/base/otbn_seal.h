// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. The seal is a value that the PQC library leaves in LOAD_CHECKSUM, to learn later
// whether both memories are as it left them. Any write to a memory breaks it, and so does a reset.
// A wipe does not, so the DIF and the driver break it when they command one.

#ifndef SW_DEVICE_LIB_BASE_OTBN_SEAL_H_
#define SW_DEVICE_LIB_BASE_OTBN_SEAL_H_

#include <stdint.h>

/** The seal of the image that the library loaded last. */
extern uint32_t otbn_seal;

#endif  // SW_DEVICE_LIB_BASE_OTBN_SEAL_H_
