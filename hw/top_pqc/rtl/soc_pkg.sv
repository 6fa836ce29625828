// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The system's memory map and its data bus. sw/device/runtime/ has the firmware's view of them.

package soc_pkg;

  // Each region is aligned to its size.
  localparam logic [31:0] ControlBase = 32'h0002_0000;
  localparam logic [31:0] ControlSize = 32'h0000_0100;
  localparam logic [31:0] RamBase = 32'h1000_0000;
  localparam logic [31:0] RamSize = 32'h0010_0000;
  localparam logic [31:0] OtbnBase = 32'h4113_0000;
  localparam logic [31:0] OtbnSize = 32'h0001_0000;

  // The stack lies below the firmware's image, so that its overflow is a bus error.
  localparam logic [31:0] StackSize = 32'h0000_2000;

  // A device answers in the cycle after a request.
  typedef struct packed {
    logic        valid;
    logic        write;
    logic [31:0] addr;
    logic [3:0]  mask;
    logic [31:0] data;
  } bus_req_t;

  // What firmware can do to OTBN's surroundings, to test how it copes.
  typedef struct packed {
    logic reset;
    logic escalate;
    logic rnd_no_fips;
    logic rnd_repeat;
  } faults_t;

  // The request as a device sees it: valid only inside its region, and relative to its base.
  function automatic bus_req_t route(bus_req_t req, logic [31:0] base, logic [31:0] size);
    route = req;
    route.valid = req.valid && (req.addr & ~(size - 1)) == base;
    route.addr = req.addr & (size - 1);
  endfunction

endpackage
