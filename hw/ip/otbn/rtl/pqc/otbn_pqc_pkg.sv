// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The ports between the core and the post-quantum extension (otbn_pqc).
//
// The core decides whether an instruction is legal and when it may start, reads its operands,
// checks their check bits, addresses DMEM and writes the results. The extension picks its own
// operation out of the instruction word. Every data output is zero unless it carries a result, so
// the core ORs it into its own.
package otbn_pqc_pkg;

  // A wide register or DMEM row: eight words, each 7 check bits above 32 data bits.
  typedef logic [7:0][38:0] pqc_row_t;

  typedef struct packed {
    // The word that arrives from IMEM.
    logic [31:0]  next_insn;
    // The instruction in the execute stage. Until `valid`, the extension's datapaths stay at zero.
    logic [31:0]  insn;
    // `insn` is an instruction that otbn_pqc executes. It may still be waiting, or about to fault.
    logic         valid;
    // `valid`, and neither the interlock, an error nor a pause holds the instruction back. It stays
    // high in every cycle of the instruction; the last one is that in which `stall` is low.
    logic         go;
    // Read port A: operand a, but d for bn.qmac and bn.qmsub, and unused by bn.qmult.
    pqc_row_t     wdr_a;
    // Read port B: operand b, but a for bn.qmult, bn.qmac and bn.qmsub.
    logic [255:0] wdr_b;
    // xs, xn, xa or xlo; and xhi.
    logic [31:0]  gpr_a;
    logic [31:0]  gpr_b;
    // The row that was requested in the previous cycle: by bn.ldt, a reload or a packed load.
    pqc_row_t     dmem_rdata;
    // This cycle is left out of the cycle count (a pause or a wait for EDN): the permutation rests.
    logic         freeze;
    // Overwrite all state with `wdr_a`, which must be random and have correct check bits.
    logic         wipe;
    // Before a run, after the wipe: as `kc.init shake128`.
    logic         start;
  } pqc_req_t;

  typedef struct packed {
    // The instruction needs another cycle. Depends on `valid`, not on `go`.
    logic              stall;
    // Results in the instruction's last cycle: bn.cmpltv, bn.broadcast; kc.squeezex; bn.anyv.
    logic [255:0]      wdr_wdata;
    logic [7:0]        gpr_wdata;
    logic              any_lane;
    // Late results, in the cycle after the instruction's last, indexed by register file bank.
    logic [1:0][255:0] late_wdata;
    // bn.stp finishes a row: write `store_data` to the row that holds xa. Does not depend on `go`.
    logic              store;
    logic [255:0]      store_data;
    // Fatal errors: TW's check bits; the redundancy of the extension's control state.
    logic              reg_intg_err;
    logic              state_err;
  } pqc_rsp_t;

  // The extension's use of the shared multiplier array (otbn_multiplier), within one cycle.
  typedef struct packed {
    // The lanes own the array. Otherwise `x` and `y` are zero, as the MAC's operands are when it
    // is idle.
    logic             en;
    // Each lane is two 12 x 12 multipliers, with their products in the two halves of its result.
    logic             split;
    logic [7:0][23:0] x;
    logic [7:0][23:0] y;
  } pqc_mul_req_t;

  typedef logic [7:0][47:0] pqc_mul_rsp_t;

endpackage
