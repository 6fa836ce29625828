// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control words of the instructions that run on the wide ALU, the MAC or the WSRs, and of the
// wide moves through a GPR. The extension's further lane sizes and shifts are among them.

module otbn_decoder_bignum
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter units_t Units = ExtendedUnits
) (
  input  insn_e      insn_i,
  input  operands_t  ops_i,
  output insn_ctrl_t ctrl_o
);

  localparam otbn_pkg::flags_t FlagsAll = '1;
  localparam otbn_pkg::flags_t FlagsMlz = '{c: 1'b0, default: 1'b1};

  logic unused_ops;
  assign unused_ops = ^ops_i;

  reg_ref_t wrd, wrs, wrs1, wrs2;
  assign wrd  = use_reg(ops_i.wrd);
  assign wrs  = use_reg(ops_i.wrs);
  assign wrs1 = use_reg(ops_i.wrs1);
  assign wrs2 = use_reg(ops_i.wrs2);

  // The controls that shift b alone.
  function automatic alu_ctrl_t shift_b(logic right, logic [7:0] amount);
    return '{
        high_b: !right,
        low_b: right || amount == '0,
        amount: right ? amount : -amount,
        lanes: LanesNone,
        default: '0
    };
  endfunction

  alu_ctrl_t shifted_b;
  assign shifted_b = shift_b(ops_i.shift_type || insn_i == InsnBnShva, ops_i.shift_bits);

  logic narrow, second_transpose;
  logic [3:0] transpose;
  assign narrow = insn_i inside {InsnBnAddv16h, InsnBnSubv16h, InsnBnShv16h, InsnBnTrn116h,
                                 InsnBnTrn216h} || (insn_i == InsnBnShva && ops_i.elen[0]);
  assign second_transpose = insn_i inside {InsnBnTrn2, InsnBnTrn216h};
  assign transpose        = narrow ? 4'b0001 : 4'b0010 << ops_i.elen;

  unit_regs_t unit_wsr;
  assign unit_wsr = select_wsr(ops_i.wsr, Units);

  logic load, step_index;
  assign load       = insn_i == InsnBnLid;
  assign step_index = load ? ops_i.grd_inc : ops_i.grs2_inc;

  always_comb begin
    ctrl_o             = '0;
    ctrl_o.valid       = 1'b1;
    ctrl_o.flags.group = ops_i.flag_group;

    unique case (insn_i)
      InsnBnAdd, InsnBnSub, InsnBnAddc, InsnBnSubb, InsnBnCmp, InsnBnCmpb: begin
        {ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrs1, wrs2};
        if (!(insn_i inside {InsnBnCmp, InsnBnCmpb})) ctrl_o.wdr.d = wrd;
        ctrl_o.alu           = shifted_b;
        ctrl_o.alu.add       = 1'b1;
        ctrl_o.alu.subtract  = !(insn_i inside {InsnBnAdd, InsnBnAddc});
        ctrl_o.alu.use_carry = insn_i inside {InsnBnAddc, InsnBnSubb, InsnBnCmpb};
        ctrl_o.flags.update  = FlagsAll;
      end
      InsnBnAddi, InsnBnSubi: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a} = {wrd, wrs};
        {ctrl_o.alu.add, ctrl_o.alu.add_imm} = '1;
        ctrl_o.alu.subtract = insn_i == InsnBnSubi;
        ctrl_o.base.imm     = ops_i.imm;
        ctrl_o.flags.update = FlagsAll;
      end
      InsnBnAddm, InsnBnSubm, InsnBnAddvm, InsnBnSubvm: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        ctrl_o.alu.add_mod  = 1'b1;
        ctrl_o.alu.subtract = insn_i inside {InsnBnSubm, InsnBnSubvm};
        ctrl_o.alu.lanes    = insn_i inside {InsnBnAddvm, InsnBnSubvm} ? Lanes32 : LanesNone;
      end
      InsnBnAddv, InsnBnSubv, InsnBnAddv16h, InsnBnSubv16h: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.alu.add, ctrl_o.alu.low_b} = '1;
        ctrl_o.alu.subtract = insn_i inside {InsnBnSubv, InsnBnSubv16h};
        ctrl_o.alu.lanes    = narrow ? Lanes16 : Lanes32;
      end

      InsnBnAnd, InsnBnOr, InsnBnXor: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        ctrl_o.alu = shifted_b;
        {ctrl_o.alu.logic_a, ctrl_o.alu.logic_b} = '1;
        ctrl_o.alu.logic_xor = insn_i != InsnBnAnd;
        ctrl_o.alu.logic_and = insn_i != InsnBnXor;
        ctrl_o.flags.update  = FlagsMlz;
      end
      InsnBnNot: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.b} = {wrd, wrs};
        ctrl_o.alu = shifted_b;
        {ctrl_o.alu.invert, ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.flags.update = FlagsMlz;
      end
      InsnBnSel: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.alu.select, ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.alu.select_flag = ops_i.flag;
      end
      InsnBnMov: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a} = {wrd, wrs};
        {ctrl_o.alu.logic_a, ctrl_o.alu.logic_xor} = '1;
      end

      InsnBnRshi: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.alu.high_a, ctrl_o.alu.low_b, ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.alu.amount = ops_i.imm[7:0];
      end
      InsnBnLshi: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.b} = {wrd, wrs2};
        ctrl_o.alu = shift_b(1'b0, ops_i.imm[7:0]);
        {ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
      end
      InsnBnShv, InsnBnShv16h, InsnBnShva: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.b} = {wrd, wrs};
        ctrl_o.alu = shifted_b;
        {ctrl_o.alu.shift_lanes, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.alu.arithmetic = insn_i == InsnBnShva;
        ctrl_o.alu.lanes      = narrow ? Lanes16 : Lanes32;
      end
      InsnBnTrn1, InsnBnTrn2, InsnBnTrn116h, InsnBnTrn216h: begin
        // The operand whose lanes move goes to port b.
        ctrl_o.wdr.d = wrd;
        {ctrl_o.wdr.a, ctrl_o.wdr.b} = second_transpose ? {wrs2, wrs1} : {wrs1, wrs2};
        ctrl_o.alu = shift_b(second_transpose, {transpose, 4'b0});
        {ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.alu.transpose = transpose;
      end
      InsnBnPack: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.alu.pack, ctrl_o.alu.logic_b, ctrl_o.alu.logic_xor} = '1;
        ctrl_o.alu.amount = ops_i.shift_bits;
      end
      InsnBnUnpk: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.alu.high_a, ctrl_o.alu.low_b, ctrl_o.alu.unpack} = '1;
        ctrl_o.alu.amount = ops_i.shift_bits;
      end

      InsnBnMulqacc, InsnBnMulqaccWo, InsnBnMulqaccSo: begin
        {ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrs1, wrs2};
        {ctrl_o.mac.multiply, ctrl_o.mac.write_acc} = '1;
        ctrl_o.mac.quarter_a = 4'b1 << ops_i.wrs1_qwsel;
        ctrl_o.mac.quarter_b = 4'b1 << ops_i.wrs2_qwsel;
        ctrl_o.mac.shift     = ops_i.acc_shift_imm[7:6];
        ctrl_o.mac.add_acc   = !ops_i.zero_acc;
        if (insn_i == InsnBnMulqaccWo) begin
          ctrl_o.wdr.d        = wrd;
          ctrl_o.mac.out_full = 1'b1;
          ctrl_o.flags.update = FlagsMlz;
        end
        if (insn_i == InsnBnMulqaccSo) begin
          ctrl_o.wdr.d              = wrd;
          ctrl_o.mac.out_low        = !ops_i.wrd_hwsel;
          ctrl_o.mac.out_high       = ops_i.wrd_hwsel;
          ctrl_o.flags.update       = '{c: 1'b0, m: ops_i.wrd_hwsel, l: !ops_i.wrd_hwsel, z: 1'b1};
          ctrl_o.flags.keep_nonzero = ops_i.wrd_hwsel;
        end
      end
      InsnBnMulv, InsnBnMulvl, InsnBnMulvm, InsnBnMulvml, InsnBnMulvec, InsnBnMulvec32: begin
        {ctrl_o.wdr.d, ctrl_o.wdr.a, ctrl_o.wdr.b} = {wrd, wrs1, wrs2};
        {ctrl_o.mac.multiply, ctrl_o.mac.vector} = '1;
        ctrl_o.mac.write_acc  = !(insn_i inside {InsnBnMulvec, InsnBnMulvec32});
        ctrl_o.mac.signed_16  = insn_i == InsnBnMulvec;
        ctrl_o.mac.montgomery = insn_i inside {InsnBnMulvm, InsnBnMulvml};
        ctrl_o.length         = ctrl_o.mac.montgomery ? LengthMontgomery : LengthQuarters;
        if (insn_i inside {InsnBnMulvl, InsnBnMulvml}) begin
          ctrl_o.mac.by_lane   = 1'b1;
          ctrl_o.mac.odd_lane  = ops_i.lane[0];
          ctrl_o.mac.quarter_b = 4'b1 << ops_i.lane[2:1];
        end
      end

      InsnBnWsrr: begin
        ctrl_o.wdr.d      = wrd;
        ctrl_o.units.read = unit_wsr;
        unique case (ops_i.wsr)
          WsrMod:    ctrl_o.ispr.read_mod = 1'b1;
          WsrRnd:    ctrl_o.ispr.read_rnd = 1'b1;
          WsrUrnd:   ctrl_o.ispr.read_urnd = 1'b1;
          WsrAcc:    {ctrl_o.mac.add_acc, ctrl_o.mac.out_full} = '1;
          WsrKeyS0L: ctrl_o.ispr.read_key = 4'b0001;
          WsrKeyS0H: ctrl_o.ispr.read_key = 4'b0010;
          WsrKeyS1L: ctrl_o.ispr.read_key = 4'b0100;
          WsrKeyS1H: ctrl_o.ispr.read_key = 4'b1000;
          default:   if (unit_wsr == '0) ctrl_o = '0;
        endcase
      end
      InsnBnWsrw: begin
        ctrl_o.wdr.a       = wrs;
        ctrl_o.units.write = unit_wsr;
        unique case (ops_i.wsr)
          WsrMod: ctrl_o.ispr.write_mod = 1'b1;
          WsrAcc: {ctrl_o.mac.load_acc, ctrl_o.mac.write_acc} = '1;
          WsrRnd, WsrUrnd, WsrKeyS0L, WsrKeyS0H, WsrKeyS1L, WsrKeyS1H: ;
          default: if (unit_wsr == '0) ctrl_o = '0;
        endcase
      end

      InsnBnLid, InsnBnSid: begin
        ctrl_o.length = LengthTwo;
        ctrl_o.base.a = use_reg(ops_i.grs1);
        ctrl_o.base.b = use_reg(load ? ops_i.grd : ops_i.grs2);
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.offset};
        {ctrl_o.mem.read.row, ctrl_o.mem.write.row} = {load, !load};
        {ctrl_o.wdr.load, ctrl_o.wdr.d_from_gpr_b, ctrl_o.wdr.a_from_gpr_b} = {load, load, !load};
        if (ops_i.grs1_inc) ctrl_o.base = with_step_a(ctrl_o.base, RowStep);
        if (step_index) ctrl_o.base = with_step_b(ctrl_o.base);
        if (ops_i.grs1_inc && step_index) ctrl_o = '0;
      end
      InsnBnMovr: begin
        ctrl_o.length = LengthTwo;
        ctrl_o.base.a = use_reg(ops_i.grs);
        ctrl_o.base.b = use_reg(ops_i.grd);
        {ctrl_o.wdr.a_from_gpr_a, ctrl_o.wdr.d_from_gpr_b} = '1;
        {ctrl_o.alu.logic_a, ctrl_o.alu.logic_xor} = '1;
        if (ops_i.grs_inc) ctrl_o.base = with_step_a(ctrl_o.base, step_t'(1));
        if (ops_i.grd_inc) ctrl_o.base = with_step_b(ctrl_o.base);
        if (ops_i.grs_inc && ops_i.grd_inc) ctrl_o = '0;
      end

      default: ctrl_o = '0;
    endcase
  end

endmodule
