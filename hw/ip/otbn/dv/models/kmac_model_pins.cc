// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// kmac_model as a library for kmac_model_test.py, one cycle a call.

#include <cstring>

#include "Vkmac_model.h"

namespace {

Vkmac_model &Model() {
  static auto *model = new Vkmac_model;
  return *model;
}

}  // namespace

extern "C" {

void kmac_reset() {
  for (int level : {1, 0, 1}) {
    Model().rst_ni = level;
    Model().eval();
  }
}

// Bit 0 of `controls` is stall_req_i, and so on in the order of the ports.
void kmac_cycle(const void *request, unsigned controls, void *response) {
  Vkmac_model &model = Model();
  std::memcpy(model.app_i.data(), request, sizeof model.app_i);
  for (CData *pin :
       {&model.stall_req_i, &model.stall_rsp_i, &model.linger_i, &model.reject_i, &model.fault_i}) {
    *pin = controls & 1;
    controls >>= 1;
  }
  model.clk_i = 0;
  model.eval();
  std::memcpy(response, model.app_o.data(), sizeof model.app_o);
  model.clk_i = 1;
  model.eval();
}

}  // extern "C"
