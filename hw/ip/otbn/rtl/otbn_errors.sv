// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Collects the core's errors into ERR_BITS, and says which of them stop or lock it.
//
// A software error stops its own instruction. A fatal one locks the core in the next cycle, which
// keeps the integrity checks off the paths that enable writes: whatever one more write changes is
// then wiped, or lies in a DMEM that the host can no longer read.
//
// The output of a check on data glitches with that data. Two checks may be looking at the two
// shares of a secret, so each verdict is stored before it meets another.

module otbn_errors
  import otbn_host_pkg::*;
#(
  parameter int RegChecks = 1
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic clear_i,  // all but the fatal bits
  input  logic execute_i,
  input  logic software_errs_fatal_i,

  input  err_bits_t insn_causes_i,  // these count only if execute_i
  input  err_bits_t fatal_causes_i,

  input  logic                 bad_dmem_i,
  input  logic [RegChecks-1:0] bad_regs_i,

  output logic      fault_o,  // the instruction raises a software error
  output logic      fatal_o,
  output logic      was_fatal_o,  // a check on data failed in the cycle before
  output err_bits_t err_bits_o
);

  localparam err_bits_t Software = '{
      bad_data_addr: 1'b1,
      bad_insn_addr: 1'b1,
      call_stack: 1'b1,
      illegal_insn: 1'b1,
      loop: 1'b1,
      key_invalid: 1'b1,
      mai_software_error: 1'b1,
      default: '0
  };
  localparam err_bits_t Recoverable = '{
      rnd_rep_chk_fail: 1'b1,
      rnd_fips_chk_fail: 1'b1,
      default: '0
  };
  localparam err_bits_t Fatal = '{
      imem_intg_violation: 1'b1,
      dmem_intg_violation: 1'b1,
      reg_intg_violation: 1'b1,
      bad_internal_state: 1'b1,
      fatal_software: 1'b1,
      default: '0
  };

  err_bits_t raised, bits_q, bad_data;
  logic [RegChecks-1:0] bad_regs_q;
  logic bad_dmem_q, bits_err, verdicts_err;

  otbn_dup_flop #(
    .Width(1 + RegChecks)
  ) u_verdicts (
    .clk_i,
    .rst_ni,
    .d_i  ({bad_dmem_i, bad_regs_i}),
    .q_o  ({bad_dmem_q, bad_regs_q}),
    .err_o(verdicts_err)
  );

  assign bad_data = '{
      dmem_intg_violation: bad_dmem_q,
      reg_intg_violation: |bad_regs_q,
      default: '0
  };

  assign fault_o = |(insn_causes_i & Software);

  always_comb begin
    raised = (fatal_causes_i & Fatal) | bad_data;
    if (execute_i) raised |= insn_causes_i & (fault_o ? Software | Fatal : Recoverable);
    raised.fatal_software = execute_i && fault_o && software_errs_fatal_i;
    raised.bad_internal_state |= bits_err || verdicts_err;
  end

  otbn_dup_flop #(
    .Width($bits(err_bits_t))
  ) u_bits (
    .clk_i,
    .rst_ni,
    .d_i  (raised | (bits_q & (clear_i ? Fatal : Fatal | Software | Recoverable))),
    .q_o  (bits_q),
    .err_o(bits_err)
  );

  assign fatal_o     = |(raised & Fatal);
  assign was_fatal_o = |bad_data;
  assign err_bits_o  = bits_q | bad_data;

endmodule
