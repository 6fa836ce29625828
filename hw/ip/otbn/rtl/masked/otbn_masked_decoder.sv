// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control words of the masked configuration's instructions.

module otbn_masked_decoder
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
  import otbn_masked_pkg::*;
(
  input  insn_e      insn_i,
  input  operands_t  ops_i,
  output insn_ctrl_t ctrl_o
);

  logic unused_ops;
  assign unused_ops = ^ops_i;

  reg_ref_t wrd, wrs1, wrs2;
  logic [1:0] share;
  logic kem;
  assign wrd   = use_reg(ops_i.wrd);
  assign wrs1  = use_reg(ops_i.wrs1);
  assign wrs2  = use_reg(ops_i.wrs2);
  assign share = 2'b1 << ops_i.share;
  assign kem   = ops_i.ring == '0;

  always_comb begin
    ctrl_o          = '0;
    ctrl_o.valid    = 1'b1;
    ctrl_o.wdr.late = is_late(insn_i);

    unique case (insn_i)
      // The operands go straight into the masking accelerator's registers.
      InsnSecPut: begin
        {ctrl_o.wdr.a, ctrl_o.wdr.b, ctrl_o.units.selected.mai} = {wrs1, wrs2, 1'b1};
        ctrl_o.units.sec.put = 2'b01;
      end
      InsnSecAdd, InsnSecAnd, InsnSecSubq: begin
        {ctrl_o.wdr.a, ctrl_o.wdr.b, ctrl_o.units.selected.mai} = {wrs1, wrs2, 1'b1};
        ctrl_o.units.sec.put = 2'b10;
        ctrl_o.units.sec.op = '{
            format: insn_i == InsnSecSubq ? {1'b0, kem, !kem} : 3'b100,
            bitwise: insn_i == InsnSecAnd,
            joined: ops_i.joined
        };
      end
      InsnSecGet: {ctrl_o.wdr.d, ctrl_o.units.sec.get} = {wrd, share};

      // These two end in the extension's second stage.
      InsnSecRndq: begin
        {ctrl_o.wdr.d, ctrl_o.draws_urnd} = {wrd, 1'b1};
        {ctrl_o.units.sec.draw_kem, ctrl_o.units.sec.draw_dsa} = {kem, !kem};
        ctrl_o.units.pqc.late.kem = kem;
        ctrl_o.units.pqc.late.result.sum = 1'b1;
      end
      InsnSecKeep: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        ctrl_o.base.d      = use_reg(ops_i.grd);
        ctrl_o.base.result = BaseUnit;
        {ctrl_o.units.selected.sec, ctrl_o.units.sec.keep} = '1;
        {ctrl_o.units.pqc.late.kem, ctrl_o.units.pqc.late.unreduced} = '1;
        ctrl_o.units.pqc.late.result.sum = 1'b1;
      end
      InsnSecClear: begin
        ctrl_o.wdr.clear_low  = ops_i.halves != 2'd1;
        ctrl_o.wdr.clear_high = ops_i.halves != 2'd0;
      end

      InsnMkInit:    {ctrl_o.units.mk.init, ctrl_o.draws_urnd} = '1;
      InsnMkPermute: ctrl_o.units.mk.permute = 1'b1;
      InsnMkXor: begin
        {ctrl_o.wdr.a, ctrl_o.units.selected.mk} = {use_reg(ops_i.wrs), 1'b1};
        {ctrl_o.units.mk.give, ctrl_o.units.mk.row} = {share, KeccakRows'(1) << ops_i.row[2:0]};
      end
      InsnMkRead: begin
        ctrl_o.wdr.d = wrd;
        {ctrl_o.units.mk.take, ctrl_o.units.mk.row} = {share, KeccakRows'(1) << ops_i.row[2:0]};
      end

      default: ctrl_o = '0;
    endcase
  end

endmodule
