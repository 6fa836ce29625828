# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN assembler, which is GNU as with OTBN's instructions lowered for it.

    source    files -> statements
    expand    GNU as expands macros, repeats, conditions and includes, within `limits`
    parse     a statement -> a table entry and an expression for each operand
    evaluate  GNU as works out the expressions and the addresses
    loops     endloop, and the checks on loop bodies
    lower     checked values -> plain RISC-V text, which GNU as assembles

So directives and expressions mean just what they mean to GNU as, and each check sees real values.
"""
