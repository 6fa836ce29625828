# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Takes from a target what a C rule would link with."""

# buildifier: disable=native-cc-info
def _cc_libraries(ctx):
    inputs = ctx.attr.dep[CcInfo].linking_context.linker_inputs.to_list()
    libraries = [library.static_library for each in inputs for library in each.libraries]
    return DefaultInfo(files = depset(libraries))

cc_libraries = rule(implementation = _cc_libraries, attrs = {"dep": attr.label()})
