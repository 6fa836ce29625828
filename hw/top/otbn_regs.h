// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Where an OpenTitan tree generates the register header, and so where the libraries look for it.

#ifndef HW_TOP_OTBN_REGS_H_
#define HW_TOP_OTBN_REGS_H_

#include "hw/ip/otbn/data/otbn_regs.h"

#endif  // HW_TOP_OTBN_REGS_H_
