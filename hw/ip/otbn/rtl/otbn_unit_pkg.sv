// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// How a unit is attached to the core. otbn_units holds them all.
//
//   decoder --> control word (flops) --+--> the unit's own controls -------.
//                                      `--> otbn_unit_port --> unit_req_t -+--> unit --> unit_rsp_t
//   controller ----------------------------------------------> unit_step_t -'
//
// The core decides whether an instruction is legal and when it runs, reads its operands, addresses
// DMEM and writes the results. The request comes early in the cycle, and the response must follow
// from it alone, as the step depends on the response.

package otbn_unit_pkg;

  import otbn_pkg::*;
  import otbn_insn_pkg::unit_regs_t;

  // Every select in it comes straight from a flop.
  typedef struct packed {
    // The CSR or WSR that the instruction reads, and the one that it writes.
    unit_regs_t  read;
    unit_regs_t  write;
    logic        csr_set;  // the write is that of csrrs

    // Zero unless the instruction is this unit's, or a wipe gives random data on wdr_a.
    wide_intg_t  wdr_a;
    wide_intg_t  wdr_b;
    logic [31:0] gpr_a;
    logic [31:0] gpr_b;

    logic        wiping;    // from the end of a run until the core is idle
    logic        wipe;      // overwrite state with wdr_a, which is new in each of these cycles
    unit_regs_t  wipe_wsr;  // in one of them, this WSR
  } unit_req_t;

  typedef struct packed {
    logic turn;    // nothing holds the instruction back, but it may fault
    logic go;      // it does not. This lasts through a stall, so its last cycle is that without one
    logic draws;   // it has its turn, and takes this cycle's bits of URND
    logic freeze;  // the cycle is not counted: a pause, a wait for EDN, or no program runs
    logic start;   // a run begins
  } unit_step_t;

  // All zeros unless it has something to say, so the core takes the OR of all units' responses.
  typedef struct packed {
    logic        stall;  // the instruction needs another cycle

    // Results in the instruction's last cycle.
    logic [31:0] gpr_wdata;
    wide_t       wdr_wdata;
    logic        wsr_valid;
    wide_intg_t  wsr_rdata;  // a stored WSR, whose check bits the core tests
    logic        store;      // write `store_data` to the row that the instruction addresses
    wide_t       store_data;

    // Results in the cycle after its last: for d, and for a butterfly's other register.
    wide_t [1:0] late_wdata;

    // What the instruction raises if it has its turn, and fatal errors of the unit's state.
    otbn_host_pkg::err_bits_t insn_errs;
    logic                     reg_intg_err;
    logic                     state_err;
  } unit_rsp_t;

  // What csrrs or csrrw writes to a CSR that reads as `old`.
  function automatic logic [31:0] csr_written(logic set, logic [31:0] operand, logic [31:0] old);
    return set ? old | operand : operand;
  endfunction

endpackage
