// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The extension's decoded controls. All are zero for a unit that is idle.
package otbn_pqc_ctrl_pkg;
  import otbn_pqc_lanes_pkg::word_t;
  import otbn_pqc_lanes_pkg::vector_t;
  import otbn_pqc_bytes_pkg::format_t;

  typedef struct packed {
    logic       read;
    logic       read_hints;  // bit 0 of each word
    logic [2:0] first;
    logic [1:0] log2_count;
  } twiddle_ctrl_t;

  // The lanes compute addend +- left * right. Each of the three is the OR of its chosen sources.
  typedef struct packed {
    logic       kem;
    logic       dsa;
    logic       a_is_addend;
    logic       a_is_right;
    logic [3:0] decompress_bits;  // right = the low bits of a, moved up to end at bit 10
    logic       b_is_left;
    logic       low_from_high;    // the halves of each word of b
    logic       high_from_low;
    logic       unzip;
    logic       inverse;          // left = b - a, and b is the second addend
    logic       right_is_one;
    word_t      left_constant;
  } operand_ctrl_t;

  typedef struct packed {
    twiddle_ctrl_t twiddle;
    operand_ctrl_t operands;
  } factors_ctrl_t;

  // Between otbn_pqc and otbn_pqc_factors.
  typedef struct packed {
    factors_ctrl_t ctrl;
    logic          valid;     // otherwise `ctrl` is to be ignored
    logic          write_tw;  // from port A
    logic          load_tw;   // from DMEM, for the previous instruction
  } factors_req_t;

  typedef struct packed {
    vector_t    addend;
    vector_t    second_addend;
    logic [7:0] hints;
    logic       intg_err;
  } factors_rsp_t;

  typedef struct packed {
    logic lanes_16h;
    logic less;       // bn.cmpltv
    logic in_range;   // bn.anyv
    logic broadcast;
  } vector_ctrl_t;

  // What enters the first stage's byte rotator.
  typedef struct packed {
    format_t pack;
    logic    wdr;
    logic    gpr;
  } source_ctrl_t;

  typedef struct packed {
    logic       init;
    logic [2:0] mode;
    logic       give;        // XOR bytes into the state
    logic       take;        // read bytes from it
    logic [5:0] bytes;
    logic       bytes_from_gpr;
    logic       pad;
    logic [7:0] domain;
    logic       by_row;      // at `row` instead of at pos
    logic [2:0] row;
  } sponge_ctrl_t;

  typedef struct packed {
    logic uniform_kem;
    logic uniform_dsa;
    logic bounded_2;
    logic bounded_4;
  } sampler_ctrl_t;

  typedef struct packed {
    logic eta_2;
    logic eta_3;
  } cbd_ctrl_t;

  typedef enum logic [2:0] {
    RoundNone,
    RoundCompress,
    RoundDecompress,
    RoundHighBits16,
    RoundHighBits44
  } round_e;

  typedef enum logic [2:0] {
    ResultNone,
    ResultSum,
    ResultDifference,
    ResultFields,     // the sum, not reduced modulo q
    ResultBytes,      // the sponge's bytes
    ResultButterfly,  // the sum, and the difference in the other bank
    ResultZipped,
    ResultInverse     // a butterfly whose difference is 0 - product
  } result_e;

  // The second stage.
  typedef struct packed {
    result_e    result;
    logic       bank;
    logic       kem;
    round_e     round;
    logic [4:0] width;         // of the fields to unpack, or of Compress
    logic       unpack_row;    // fields come from DMEM and SB
    logic       unpack_chunk;  // fields come from the sponge
    logic       load_twiddles;
  } late_ctrl_t;

  typedef struct packed {
    twiddle_ctrl_t twiddle;
    operand_ctrl_t operands;
    word_t         addend_constant;
    logic          write_tw;
    vector_ctrl_t  vector;
    source_ctrl_t  source;
    logic          store;
    logic [5:0]    stream_bytes;  // meaningless but for packed loads and stores
    sponge_ctrl_t  sponge;
    logic          byte_to_gpr;
    sampler_ctrl_t sampler;
    cbd_ctrl_t     cbd;
    late_ctrl_t    late;
  } ctrl_t;

endpackage
