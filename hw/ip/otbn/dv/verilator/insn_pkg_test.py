# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The committed decode package follows the table."""

import gen_insn_pkg
from otbn_tools.isa import load_isa


def test_package_is_current():
    current = gen_insn_pkg.PACKAGE.read_text() == gen_insn_pkg.render(load_isa())
    assert current, "run hw/ip/otbn/util/gen_insn_pkg.py"
