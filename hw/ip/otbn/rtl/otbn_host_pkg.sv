// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Generated from otbn.hjson by gen_registers.py. Do not edit.

package otbn_host_pkg;

  parameter int AlertFatal = 0;
  parameter int AlertRecov = 1;

  // For each register, the byte lanes that a write must cover.
  parameter logic [10:0][3:0] RegByteMask = 44'hf_f_1_7_1_1_1_1_1_1_1;

  typedef enum logic [3:0] {
    RegIntrState = 4'h0,
    RegIntrEnable = 4'h1,
    RegIntrTest = 4'h2,
    RegAlertTest = 4'h3,
    RegCmd = 4'h4,
    RegCtrl = 4'h5,
    RegStatus = 4'h6,
    RegErrBits = 4'h7,
    RegFatalAlertCause = 4'h8,
    RegInsnCnt = 4'h9,
    RegLoadChecksum = 4'ha
  } reg_e;

  typedef struct packed {
    logic [30:0] reserved_1;
    logic done;
  } intr_state_t;

  typedef struct packed {
    logic [30:0] reserved_1;
    logic done;
  } intr_enable_t;

  typedef struct packed {
    logic [30:0] reserved_1;
    logic done;
  } intr_test_t;

  typedef struct packed {
    logic [29:0] reserved_2;
    logic recov;
    logic fatal;
  } alert_test_t;

  typedef enum logic [7:0] {
    CmdExecute = 8'hd8,
    CmdSecWipeDmem = 8'hc3,
    CmdSecWipeImem = 8'h1e,
    CmdResume = 8'ha6
  } cmd_e;

  typedef enum logic [3:0] {
    KeptNo = 4'h0,
    KeptYes = 4'h6
  } kept_e;

  typedef struct packed {
    logic [23:0] reserved_8;
    kept_e kept;
    logic [0:0] reserved_3;
    logic urnd_ctrl_enabled;
    logic wfi_enabled;
    logic software_errs_fatal;
  } ctrl_t;

  typedef enum logic [7:0] {
    StatusIdle = 8'h0,
    StatusBusyExecute = 8'h1,
    StatusBusySecWipeDmem = 8'h2,
    StatusBusySecWipeImem = 8'h3,
    StatusBusySecWipeInt = 8'h4,
    StatusPaused = 8'h5,
    StatusLocked = 8'hff
  } status_e;

  typedef struct packed {
    logic [7:0] reserved_24;
    logic fatal_software;
    logic lifecycle_escalation;
    logic illegal_bus_access;
    logic bad_internal_state;
    logic bus_intg_violation;
    logic reg_intg_violation;
    logic dmem_intg_violation;
    logic imem_intg_violation;
    logic [6:0] reserved_9;
    logic mai_software_error;
    logic rnd_fips_chk_fail;
    logic rnd_rep_chk_fail;
    logic key_invalid;
    logic loop;
    logic illegal_insn;
    logic call_stack;
    logic bad_insn_addr;
    logic bad_data_addr;
  } err_bits_t;

  typedef struct packed {
    logic [23:0] reserved_8;
    logic fatal_software;
    logic lifecycle_escalation;
    logic illegal_bus_access;
    logic bad_internal_state;
    logic bus_intg_violation;
    logic reg_intg_violation;
    logic dmem_intg_violation;
    logic imem_intg_violation;
  } fatal_alert_cause_t;

endpackage
