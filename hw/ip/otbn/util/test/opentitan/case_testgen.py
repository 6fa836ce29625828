# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Write an Hjson case for add_rows.s. Its imports start at the workspace's root."""

from hw.ip.otbn.util.shared.testgen import itoa_dmem, itoa_gpr, itoa_wdr, testcase
from hw.ip.otbn.util.test.opentitan.model import rows_and_sum


@testcase
def main():
    rows, total = rows_and_sum()
    return {
        "input": {"dmem": {"rows": itoa_dmem(rows)}},
        "output": {"regs": {"w0": itoa_wdr(total), "x2": itoa_gpr(b"\1")}},
    }


if __name__ == "__main__":
    main()
