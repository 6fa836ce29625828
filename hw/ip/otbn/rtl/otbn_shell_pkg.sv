// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Types that the modules between the ports of `otbn` and its core share.

`include "otbn_prim_version.svh"

package otbn_shell_pkg;

  typedef otbn_pkg::word_intg_t word_intg_t;

  // Indices of the arrays that have an element for each memory.
  parameter int Dmem = 0;
  parameter int Imem = 1;
  parameter int NumMems = 2;

  parameter int WindowIndexWidth = $clog2(otbn_reg_pkg::OTBN_IMEM_SIZE / 4);

  // A bus request that has passed every check. At most one of `regs` and `mem` is set.
  typedef struct packed {
    logic                        regs;
    logic [NumMems-1:0]          mem;
    logic                        write;
    logic [WindowIndexWidth-1:0] index;  // of the word in its window, or of the register
    word_intg_t                  wdata;
  } host_req_t;

  typedef struct packed {
    otp_ctrl_pkg::otbn_key_t   key;
    otp_ctrl_pkg::otbn_nonce_t nonce;
  } scramble_key_t;

  // A RAM's configuration at the block's ports and at the primitive's, and the width in which the
  // primitive reports an address.
`ifdef OTBN_NEWER_PRIM
  typedef prim_ram_1p_pkg::ram_1p_cfg_req_t ram_cfg_req_t;
  typedef prim_ram_1p_pkg::ram_1p_cfg_rsp_t ram_cfg_rsp_t;
  typedef ram_cfg_req_t prim_ram_cfg_t;
  parameter int ImemReportWidth = otbn_pkg::ImemIndexWidth;
  parameter int DmemReportWidth = otbn_pkg::DmemIndexWidth;
`else
  typedef logic [12:0] ram_cfg_req_t;
  typedef logic ram_cfg_rsp_t;
  typedef prim_ram_1p_pkg::ram_1p_cfg_t prim_ram_cfg_t;
  parameter int ImemReportWidth = 32;
  parameter int DmemReportWidth = 32;
`endif

  // What the core reports of itself.
  typedef struct packed {
    logic idle;
    logic paused;
    logic wiping;
    logic done;     // the last cycle of the wipe that closes an execution
    logic locking;  // from a fatal error or an RMA request on
    logic locked;   // and its wipe is over
  } core_status_t;

  // Defaults for the netlist constants, which a chip replaces with random values of its own. They
  // are the first hexadecimal digits of the fraction of pi.
  parameter otp_ctrl_pkg::otbn_key_t RndCnstOtbnKeyDefault =
      128'h243f6a88_85a308d3_13198a2e_03707344;
  parameter otp_ctrl_pkg::otbn_nonce_t RndCnstOtbnNonceDefault = 64'ha4093822_299f31d0;

endpackage
