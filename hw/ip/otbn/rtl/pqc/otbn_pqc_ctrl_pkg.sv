// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The extension's part of the control word. All controls are zero for a part that is idle, and
// those that gate wide data are single bits.
package otbn_pqc_ctrl_pkg;
  import otbn_pqc_lanes_pkg::word_t;
  import otbn_pqc_bytes_pkg::format_t;
  import otbn_pqc_bytes_pkg::NumFormats16h;

  typedef struct packed {
    logic       read;
    logic       read_hints;  // bit 0 of each word
    logic [2:0] first;
    logic [1:0] log2_count;
  } twiddle_ctrl_t;

  // Decompress has the widths of the 16-lane formats, but for 12.
  typedef logic [NumFormats16h-2:0] decompress_t;

  // The lanes compute addend +- left * right. Each of the three is the OR of its chosen sources.
  typedef struct packed {
    logic        kem;
    logic        dsa;
    logic        a_is_addend;
    logic        a_is_right;
    decompress_t decompress;     // right = the low bits of a, moved up to end at bit 10
    logic        b_is_left;
    logic        low_from_high;  // the halves of each word of b
    logic        high_from_low;
    logic        unzip;
    logic        inverse;        // left = b - a, and b is the second addend
    logic        right_is_one;
    word_t       left_constant;
  } operand_ctrl_t;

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

  // What d takes from the second stage, and what a butterfly's other register does.
  typedef struct packed {
    logic sum;
    logic difference;
    logic bytes;      // the sponge's
    logic butterfly;  // the other takes the difference
    logic zipped;     // sums and differences in turn: the first half for d, the rest for the other
  } result_t;

  // The second stage.
  typedef struct packed {
    result_t    result;
    logic       kem;
    logic       inverse;    // a butterfly whose difference is 0 - product
    logic       unreduced;  // the sum is not taken modulo q
    round_e     round;
    logic [3:0] compress_bits;
    format_t    unpack;
    logic       unpack_row;    // fields come from DMEM and SB
    logic       unpack_chunk;  // fields come from the sponge
    logic       load_twiddles;
  } late_ctrl_t;

  typedef struct packed {
    twiddle_ctrl_t twiddle;
    operand_ctrl_t operands;
    word_t         addend_constant;
    logic          write_tw;
    source_ctrl_t  source;
    logic          store;
    logic [5:0]    stream_bytes;
    sponge_ctrl_t  sponge;
    logic          byte_to_gpr;
    sampler_ctrl_t sampler;
    cbd_ctrl_t     cbd;
    late_ctrl_t    late;
  } pqc_ctrl_t;

endpackage
