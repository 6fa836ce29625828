// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control word: all that the decoder tells the datapath about one instruction.
//
// All zeros is a bubble, in which every wide path is blanked. Controls that gate wide data are
// single bits rather than codes, so that they come straight from a flop and cannot glitch.

package otbn_ctrl_pkg;

  import otbn_pkg::*;
  import otbn_insn_pkg::units_t;
  import otbn_insn_pkg::unit_regs_t;

  typedef struct packed {
    logic      en;
    reg_addr_t addr;
  } reg_ref_t;

  // How many cycles an instruction takes when nothing holds it up.
  typedef enum logic [1:0] {
    LengthOne,
    LengthTwo,
    LengthQuarters,   // one cycle for each quarter of a vector
    LengthMontgomery  // three for each
  } length_e;

  // Where an instruction has got to.
  typedef struct packed {
    logic [1:0] quarter;
    logic [1:0] step;
  } phase_t;

  typedef enum logic [3:0] {
    FlowNext,
    FlowBeq,
    FlowBne,
    FlowBltu,
    FlowBgeu,
    FlowJal,
    FlowJalr,
    FlowLoop,
    FlowLoopi,
    FlowEcall,
    FlowWfi
  } flow_e;

  typedef enum logic [3:0] {
    BaseSum,
    BaseAnd,
    BaseOr,
    BaseXor,
    BaseSll,
    BaseSrl,
    BaseSra,
    BaseCtz,
    BaseStepA,  // a + step: `++` on an address, or on bn.movr's source
    BaseStepB,  // b + step: `++` on an index
    BaseLink,
    BaseLoad,
    BaseCsr,
    BaseUnit
  } base_result_e;

  typedef logic [9:0] step_t;
  parameter step_t RowStep = step_t'(WLEN / 8);

  typedef struct packed {
    reg_ref_t     a;
    reg_ref_t     b;
    reg_ref_t     d;
    logic [31:0]  imm;  // also an offset, bn.addi's operand, or a loop's length
    logic         use_imm;
    logic         subtract;
    step_t        step;  // also loopi's count
    base_result_e result;
  } base_ctrl_t;

  typedef struct packed {
    logic word;
    logic row;
    logic stream;  // a row, addressed by any of its bytes
  } access_t;

  typedef struct packed {
    access_t read;
    access_t write;
  } mem_ctrl_t;

  typedef struct packed {
    reg_ref_t a;
    reg_ref_t b;
    reg_ref_t d;
    logic     a_from_gpr_a;  // the register's number is in a GPR, and it is used in cycle two
    logic     a_from_gpr_b;
    logic     d_from_gpr_b;
    logic     load;          // d is the row that DMEM returns in the next cycle
    logic     late;          // d comes from a unit in the next cycle
    logic     butterfly;     // and so does b
    logic     clear_high;    // zero w16 to w31
    logic     clear_low;
  } wdr_ctrl_t;

  typedef enum logic [1:0] {
    LanesNone,
    Lanes32,
    Lanes16
  } lanes_e;

  typedef struct packed {
    // The shifter gives {high, low} >> amount.
    logic       high_a;
    logic       high_b;
    logic       low_b;
    logic       pack;
    logic [7:0] amount;
    // The adders.
    logic       add;
    logic       add_imm;
    logic       add_mod;
    logic       subtract;
    logic       use_carry;
    lanes_e     lanes;
    logic       less;       // each lane of the logic unit's a is all ones if it borrowed
    logic       in_range;   // the adders subtract the two GPRs from each lane
    logic       broadcast;  // the main adder adds the first to each word
    // The logic unit takes a and the shifter's output. OR is XOR and AND together.
    logic       logic_a;
    logic       logic_b;
    logic       logic_xor;
    logic       logic_and;
    logic       invert;
    logic       select;
    logic [1:0] select_flag;
    logic [3:0] transpose;  // one-hot: lanes of 16, 32, 64 or 128 bits
    logic       shift_lanes;
    logic       arithmetic;
    logic       unpack;
  } alu_ctrl_t;

  typedef struct packed {
    logic       multiply;
    logic [3:0] quarter_a;  // one-hot, or zero where a vector multiply chooses
    logic [3:0] quarter_b;
    logic [1:0] shift;
    logic       add_acc;
    logic       write_acc;
    logic       load_acc;  // from port a
    logic       out_full;
    logic       out_low;
    logic       out_high;
    logic       vector;
    logic       montgomery;
    logic       by_lane;
    logic       odd_lane;
    logic       signed_16;
  } mac_ctrl_t;

  typedef struct packed {
    logic   group;
    flags_t update;
    logic   keep_nonzero;  // Z can only be cleared
    logic   any_lane;      // C can only be set
  } flag_ctrl_t;

  typedef enum logic [2:0] {
    CsrKindNone,
    CsrKindFlagGroup,
    CsrKindFlags,
    CsrKindMod,
    CsrKindRndPrefetch,
    CsrKindRnd,
    CsrKindUrnd,
    CsrKindInsnCnt
  } csr_kind_e;

  typedef struct packed {
    csr_kind_e  csr;
    logic [2:0] csr_index;  // the flag group, or the word of MOD
    logic       csr_write;
    logic       csr_set;
    logic       read_mod;
    logic       read_rnd;
    logic       read_urnd;
    logic [3:0] read_key;  // one-hot: low and high part of share 0, then of share 1
    logic       write_mod;
  } ispr_ctrl_t;

  // A unit that has instructions of its own also has a field of its own.
  typedef struct packed {
    units_t                       selected;  // the one that is given the operands
    unit_regs_t                   read;
    unit_regs_t                   write;
    logic                         csr_set;
    otbn_pqc_ctrl_pkg::pqc_ctrl_t pqc;
    otbn_masked_pkg::sec_ctrl_t   sec;
    otbn_masked_pkg::mk_ctrl_t    mk;
  } units_ctrl_t;

  typedef struct packed {
    logic        valid;
    logic        illegal;
    logic        draws_urnd;
    length_e     length;
    flow_e       flow;
    base_ctrl_t  base;
    mem_ctrl_t   mem;
    wdr_ctrl_t   wdr;
    alu_ctrl_t   alu;
    mac_ctrl_t   mac;
    flag_ctrl_t  flags;
    ispr_ctrl_t  ispr;
    units_ctrl_t units;
  } insn_ctrl_t;

  // One pass of the internal wipe: URND goes into each register of the two files in turn, and
  // then w0, w1 and so on, through read port a, into all other state.
  typedef struct packed {
    logic       active;     // also between the passes
    logic       files;
    reg_addr_t  addr;       // the register that is written, or read
    logic       rest;
    unit_regs_t wsr;        // the one of the units' WSRs that takes this cycle's value
  } wipe_t;

  // One bank's write port.
  typedef struct packed {
    logic [3:0] quarters;
    reg_addr_t  addr;
  } wdr_write_t;

  function automatic reg_ref_t use_reg(reg_addr_t addr);
    return '{en: 1'b1, addr: addr};
  endfunction

  // `++` on the register that port a reads.
  function automatic base_ctrl_t with_step_a(base_ctrl_t base, step_t step);
    base.d      = base.a;
    base.step   = step;
    base.result = BaseStepA;
    return base;
  endfunction

  // `++` on the index that port b reads.
  function automatic base_ctrl_t with_step_b(base_ctrl_t base);
    base.d      = base.b;
    base.step   = step_t'(1);
    base.result = BaseStepB;
    return base;
  endfunction

  // A branch or a jump: the word after it is thrown away, which costs a cycle.
  function automatic logic redirects(flow_e flow);
    return flow inside {FlowBeq, FlowBne, FlowBltu, FlowBgeu, FlowJal, FlowJalr};
  endfunction

endpackage
