// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the core does for the extension's instructions: operands, addresses and results. otbn_pqc
// decodes their operations itself.

module otbn_decoder_pqc
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
(
  input  insn_e     insn_i,
  input  operands_t ops_i,
  output ctrl_t     ctrl_o
);

  logic unused_ops;
  assign unused_ops = ^ops_i;

  reg_ref_t wrd, wrs, grs;
  assign wrd = use_reg(ops_i.wrd);
  assign wrs = use_reg(ops_i.wrs);
  assign grs = use_reg(ops_i.grs);

  step_t stream_bytes;
  assign stream_bytes = step_t'(ops_i.width) << (insn_i inside {InsnBnLdp16h, InsnBnStp16h});

  logic may_reload;
  assign may_reload = insn_i inside {InsnBnQaddt, InsnBnQsubt, InsnBnQmult, InsnBnQmac,
                                     InsnBnQmsub, InsnBnCt, InsnBnGs, InsnBnUsehint};

  always_comb begin
    ctrl_o          = '0;
    ctrl_o.valid    = 1'b1;
    ctrl_o.pqc      = !(insn_i inside {InsnBnLd, InsnBnSt});
    ctrl_o.wdr.late = is_late(insn_i);

    if (may_reload && grs.addr != '0) begin
      ctrl_o.base.a       = grs;
      ctrl_o.base.use_imm = 1'b1;
      ctrl_o.base         = with_step_a(ctrl_o.base, RowStep);
      ctrl_o.mem          = '{read: 1'b1, write: 1'b0, access: AccessRow};
    end

    unique case (insn_i)
      InsnBnLd, InsnBnSt, InsnBnLdt: begin
        ctrl_o.base.a = grs;
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.offset};
        if (ops_i.grs_inc) ctrl_o.base = with_step_a(ctrl_o.base, RowStep);
        ctrl_o.mem = '{read: insn_i != InsnBnSt, write: insn_i == InsnBnSt, access: AccessRow};
        if (insn_i == InsnBnLd) {ctrl_o.wdr.load, ctrl_o.wdr.d} = {1'b1, wrd};
        if (insn_i == InsnBnSt) ctrl_o.wdr.a = wrs;
      end
      InsnBnLdp8s, InsnBnLdp16h, InsnBnLdps: begin
        ctrl_o.wdr.d  = wrd;
        ctrl_o.base.a = grs;
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, 32'(step_t'(stream_bytes - 1'b1))};
        ctrl_o.base = with_step_a(ctrl_o.base, stream_bytes);
        ctrl_o.mem  = '{read: 1'b1, write: 1'b0, access: AccessStream};
      end
      InsnBnStp8s, InsnBnStp16h: begin
        ctrl_o.wdr.a        = wrs;
        ctrl_o.base.a       = grs;
        ctrl_o.base.use_imm = 1'b1;
        ctrl_o.base         = with_step_a(ctrl_o.base, stream_bytes);
        ctrl_o.mem          = '{read: 1'b0, write: 1'b1, access: AccessStream};
      end

      InsnBnCmpltv, InsnBnQadd, InsnBnQsub, InsnBnQmul: begin
        ctrl_o.wdr.d = wrd;
        ctrl_o.wdr.a = use_reg(ops_i.wrs1);
        ctrl_o.wdr.b = use_reg(ops_i.wrs2);
      end
      InsnBnQaddt, InsnBnQsubt, InsnBnCompress, InsnBnDecompress, InsnBnHighbits, InsnBnUsehint:
        {ctrl_o.wdr.d, ctrl_o.wdr.a} = {wrd, wrs};
      InsnBnQmult: {ctrl_o.wdr.d, ctrl_o.wdr.b} = {wrd, wrs};
      InsnBnQmac, InsnBnQmsub: {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrd, wrs};
      InsnBnCt, InsnBnGs: begin
        ctrl_o.wdr.butterfly = 1'b1;
        ctrl_o.wdr.d         = use_reg(ops_i.wr1);
        ctrl_o.wdr.a         = use_reg(ops_i.wr1);
        ctrl_o.wdr.b         = use_reg(ops_i.wr2);
        if (otbn_pkg::wdr_bank(ops_i.wr1) == otbn_pkg::wdr_bank(ops_i.wr2)) ctrl_o = '0;
      end
      InsnBnAnyv: begin
        ctrl_o.wdr.a          = wrs;
        ctrl_o.base.a         = use_reg(ops_i.grs1);
        ctrl_o.base.b         = use_reg(ops_i.grs2);
        ctrl_o.flags.group    = ops_i.flag_group;
        ctrl_o.flags.update.c = 1'b1;
        ctrl_o.flags.any_lane = 1'b1;
      end
      InsnBnBroadcast: {ctrl_o.wdr.d, ctrl_o.base.a} = {wrd, grs};

      InsnKcInit, InsnKcPad: ;
      InsnBnMovt, InsnKcAbsorb, InsnKcRestore: ctrl_o.wdr.a = wrs;
      InsnKcAbsorbn: {ctrl_o.wdr.a, ctrl_o.base.a} = {wrs, grs};
      InsnKcAbsorbx: ctrl_o.base.a = grs;
      InsnKcSqueezex: begin
        ctrl_o.base.d      = use_reg(ops_i.grd);
        ctrl_o.base.result = BaseSponge;
      end
      InsnKcSqueeze, InsnKcSave, InsnKcMask, InsnKcCbd, InsnKcUniform, InsnKcBounded:
        ctrl_o.wdr.d = wrd;

      default: ctrl_o = '0;
    endcase
  end

endmodule
