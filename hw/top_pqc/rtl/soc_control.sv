// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The firmware's window on the simulation: a pipe to the process that runs it, a timer, the
// counters behind the measured figures, the sideload key, and faults for tests to inject.
// sw/device/runtime/soc.h describes each register.

module soc_control
  import soc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  bus_req_t    req_i,
  output logic [31:0] rdata_o,
  output logic        alarm_o,

  // What is measured.
  input bus_req_t ram_req_i,
  input logic     otbn_cycle_i,
  input logic     otbn_bad_read_i,

  // What is injected. A glitch flips data bits of the current request to OTBN or of its answer.
  input  bus_req_t                  otbn_req_i,
  output logic [31:0]               glitch_o,
  output faults_t                   faults_o,
  output keymgr_pkg::otbn_key_req_t key_o
);

  import "DPI-C" function void soc_exit(int status);
  import "DPI-C" function void soc_console_put(byte value);
  import "DPI-C" function void soc_pipe_put(byte value);
  import "DPI-C" function byte soc_pipe_get();
  import "DPI-C" function int soc_random();

  typedef enum logic [5:0] {
    RegExit,
    RegConsole,
    RegPipe,
    RegRandom,
    RegCycles,
    RegAlarm,
    RegOtbnCycles,
    RegLowestStore,
    RegBadReads,
    RegFaults,
    RegGlitchAddr,
    RegGlitchBits,
    RegKeyValid,
    RegKey
  } reg_e;

  logic [31:0] cycles_q, alarm_q, otbn_cycles_q, lowest_store_q, bad_reads_q;
  logic [31:0] glitch_addr_q, glitch_bits_q;
  logic [23:0][31:0] key_q;
  logic key_valid_q;

  logic [5:0] index;
  assign index = req_i.addr[7:2];

  logic glitch_hit;
  assign glitch_hit =
      otbn_req_i.valid && glitch_addr_q == (otbn_req_i.addr | 32'(otbn_req_i.write));

  assign glitch_o = glitch_hit ? glitch_bits_q : '0;
  assign alarm_o = alarm_q == '0;
  assign key_o = '{valid: key_valid_q, key: key_q};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {cycles_q, alarm_q, otbn_cycles_q, lowest_store_q, bad_reads_q} <= '0;
      {glitch_addr_q, glitch_bits_q, faults_o, key_valid_q, key_q} <= '0;
    end else begin
      cycles_q <= cycles_q + 1;
      if (!alarm_o) alarm_q <= alarm_q - 1;
      if (otbn_cycle_i) otbn_cycles_q <= otbn_cycles_q + 1;
      if (otbn_bad_read_i) bad_reads_q <= bad_reads_q + 1;
      if (glitch_hit) glitch_bits_q <= '0;
      if (ram_req_i.valid && ram_req_i.write && (RamBase | ram_req_i.addr) < lowest_store_q) begin
        lowest_store_q <= RamBase | ram_req_i.addr;
      end
      if (req_i.valid && req_i.write) begin
        case (index)
          RegAlarm:       alarm_q <= req_i.data;
          RegLowestStore: lowest_store_q <= req_i.data;
          RegFaults:      faults_o <= req_i.data[$bits(faults_t)-1:0];
          RegGlitchAddr:  glitch_addr_q <= req_i.data;
          RegGlitchBits:  glitch_bits_q <= req_i.data;
          RegKeyValid:    key_valid_q <= req_i.data[0];
          default: begin
            if (index inside {[RegKey : RegKey + 23]}) key_q[index-RegKey] <= req_i.data;
          end
        endcase
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (req_i.valid && req_i.write) begin
      if (index == RegExit) soc_exit(req_i.data);
      if (index == RegConsole) soc_console_put(req_i.data[7:0]);
      for (int lane = 0; lane < 4; lane++) begin
        if (index == RegPipe && req_i.mask[lane]) soc_pipe_put(req_i.data[8*lane+:8]);
      end
    end else if (req_i.valid) begin
      case (index)
        RegRandom:      rdata_o <= soc_random();
        RegCycles:      rdata_o <= cycles_q;
        RegOtbnCycles:  rdata_o <= otbn_cycles_q;
        RegLowestStore: rdata_o <= lowest_store_q;
        RegBadReads:    rdata_o <= bad_reads_q;
        default:        rdata_o <= '0;
      endcase
      for (int lane = 0; lane < 4; lane++) begin
        if (index == RegPipe && req_i.mask[lane]) rdata_o[8*lane+:8] <= soc_pipe_get();
      end
    end
  end

  logic unused_fields;
  assign unused_fields = ^{req_i.addr, ram_req_i, otbn_req_i};

endmodule
