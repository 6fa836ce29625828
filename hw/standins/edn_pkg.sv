// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the entropy distribution network's types. An OpenTitan tree supplies its own.

package edn_pkg;

  parameter int unsigned ENDPOINT_BUS_WIDTH = 32;

  typedef struct packed {logic edn_req;} edn_req_t;

  typedef struct packed {
    logic                          edn_ack;
    logic                          edn_fips;
    logic [ENDPOINT_BUS_WIDTH-1:0] edn_bus;
  } edn_rsp_t;

endpackage
