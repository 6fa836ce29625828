// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the OTP controller's key interface. An OpenTitan tree supplies its own.

package otp_ctrl_pkg;

  typedef logic [127:0] otbn_key_t;
  typedef logic [63:0] otbn_nonce_t;

  typedef struct packed {logic req;} otbn_otp_key_req_t;

  typedef struct packed {
    logic        ack;
    otbn_key_t   key;
    otbn_nonce_t nonce;
    logic        seed_valid;
  } otbn_otp_key_rsp_t;

endpackage
