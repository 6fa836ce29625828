// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the KMAC block's application interface. An OpenTitan tree supplies its own.

package kmac_pkg;

  typedef struct packed {
    logic        req_valid;
    logic [63:0] data_s0;
    logic [63:0] data_s1;
    logic [7:0]  strb;
    logic        req_last;
    logic        rsp_ready;
  } app_req_t;

  typedef struct packed {
    logic         req_ready;
    logic         rsp_valid;
    logic [383:0] digest_s0;
    logic [383:0] digest_s1;
    logic         error;
    logic         rsp_finish;
  } app_rsp_t;

endpackage
