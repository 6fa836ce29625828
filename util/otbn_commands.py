# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The commands of the installed package, as pyproject.toml lists them."""

from functools import partial

from otbn_tools.launch import launch

assemble = partial(launch, "otbn_tools.assembler.driver")
build = partial(launch, "otbn_tools.build_command")
check_call_stack = partial(launch, "otbn_tools.checks.call_stack")
check_clobbers = partial(launch, "otbn_tools.checks.clobbers")
check_const_time = partial(launch, "otbn_tools.checks.const_time")
check_loop = partial(launch, "otbn_tools.checks.loops")
fi = partial(launch, "otbn_campaigns.faults.command")
insn_count = partial(launch, "otbn_tools.checks.insn_count")
link = partial(launch, "otbn_tools.linker")
objdump = partial(launch, "otbn_tools.objdump")
pqc = partial(launch, "otbn_pqc.cli.main")
sim = partial(launch, "otbnsim.cli.standalone")
sim_test = partial(launch, "otbnsim.cli.sim_test")
tvla = partial(launch, "otbn_campaigns.leakage.command")
