// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Sizes and basic types of the core, and its check bits.

package otbn_pkg;

  parameter int WLEN = 256;  // a wide register
  parameter int BaseIntgWidth = 39;  // a 32-bit word with its check bits on top
  parameter int BaseWordsPerWLEN = WLEN / 32;
  parameter int ExtWLEN = BaseWordsPerWLEN * BaseIntgWidth;

  parameter int ImemSizeByte = otbn_reg_pkg::OTBN_IMEM_SIZE;
  parameter int DmemSizeByte = otbn_reg_pkg::OTBN_DMEM_SIZE + otbn_reg_pkg::ScratchBytes;
  parameter int ImemIndexWidth = $clog2(ImemSizeByte / 4);
  parameter int DmemIndexWidth = $clog2(DmemSizeByte / (WLEN / 8));

  parameter int NumGpr = 32;
  parameter int NumWdr = 32;
  parameter int StackDepth = 8;  // of the call stack and of the loop stack
  parameter int SideloadKeyWidth = 384;

  typedef logic [WLEN-1:0] wide_t;
  typedef logic [BaseIntgWidth-1:0] word_intg_t;
  typedef logic [BaseWordsPerWLEN-1:0][BaseIntgWidth-1:0] wide_intg_t;

  // A WDR is written by quarters, so each has one set of check bits for its two words.
  typedef struct packed {
    logic [7:0]  checks;
    logic [63:0] data;
  } wdr_quarter_t;
  typedef wdr_quarter_t [3:0] wdr_t;

  typedef logic [ImemIndexWidth-1:0] pc_t;  // counts words, not bytes
  typedef logic [4:0] reg_addr_t;

  // The code of otbn_start_stop's state after reset, which a chip's test bench looks for.
  parameter logic [7:0] OtbnStartStopStateInitial = 8'hA7;

  // The types of the block's parameters, under the names by which an OpenTitan chip sets them.
  typedef enum integer {
    RegFileFF   = 0,
    RegFileFPGA = 1
  } regfile_e;
  typedef logic [287:0] urnd_prng_seed_t;
  typedef logic [WLEN-1:0][$clog2(WLEN)-1:0] bn_mac_urnd_perm_t;

  typedef struct packed {
    logic z;
    logic l;
    logic m;
    logic c;
  } flags_t;

  // The bank of the wide register file that holds a register.
  function automatic logic wdr_bank(reg_addr_t addr);
    return ^addr;
  endfunction

  function automatic word_intg_t add_intg(logic [31:0] data);
    return prim_secded_pkg::prim_secded_inv_39_32_enc(data);
  endfunction

  function automatic logic intg_ok(word_intg_t word);
    return word == add_intg(word[31:0]);
  endfunction

  // A quarter's check bits, from those of the XOR of its words and the parity of the upper one.
  // Each data bit feeds an odd number of them, and no two the same ones. So any three flipped bits
  // are detected, as they are in a word.
  function automatic logic [7:0] quarter_checks(logic [6:0] of_xor, logic upper_parity);
    return {upper_parity, of_xor ^ 7'(upper_parity)};
  endfunction

  // The check bits are derived from the words', not from the data, so an error stays an error.
  function automatic wdr_t to_wdr(wide_intg_t words);
    localparam logic [6:0] OfZero = 7'(add_intg('0) >> 32);
    for (int q = 0; q < 4; q++) begin
      logic [6:0] lower = words[2*q][38:32], upper = words[2*q+1][38:32];
      to_wdr[q].data   = {words[2*q+1][31:0], words[2*q][31:0]};
      to_wdr[q].checks = quarter_checks(lower ^ upper ^ OfZero, ^(upper ^ OfZero));
    end
  endfunction

  function automatic wide_t wdr_data(wdr_t wdr);
    logic unused_checks = ^wdr;
    return {wdr[3].data, wdr[2].data, wdr[1].data, wdr[0].data};
  endfunction

  // A wide value without its check bits.
  function automatic wide_t strip_intg(wide_intg_t value);
    wide_t data;
    for (int i = 0; i < BaseWordsPerWLEN; i++) data[32*i+:32] = value[i][31:0];
    return data;
  endfunction

endpackage
