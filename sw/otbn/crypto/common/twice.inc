/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Decisions that one skipped instruction must not turn. docs/campaigns.md has the tests, which find
   each decision by its labels decide_NAME and decided_NAME. */

/* How often each check is made. Only the tests' controls are assembled with 1. */
.ifndef CHECKS
  .equ CHECKS, 2
.endif

/* A statement that is only there in case an instruction has been skipped. */
.macro again statement:vararg
  .if CHECKS > 1
    \statement
  .endif
.endm

/* An instruction that does no more when it is repeated. */
.macro twice statement:vararg
  \statement
  again    \statement
.endm

/* Stop with ILLEGAL_INSN unless two GPRs are equal, as they are without a fault. */
.macro trap_unless_equal a, b
  beq      \a, \b, .Lequal\@
  unimp
.Lequal\@:
.endm
