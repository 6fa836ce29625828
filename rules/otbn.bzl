# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Build, test and check OTBN programs, with the rules and attributes that OpenTitan has."""

load(":launcher.bzl", "rooted", "words")
load(":otbn_campaigns.bzl", _fi = "otbn_fi_sim_test", _tvla = "otbn_tvla_sim_test")
load(":otbn_common.bzl", "only_elf", "tool", "tool_test")

otbn_fi_sim_test = _fi
otbn_tvla_sim_test = _tvla

_ASSEMBLE_ATTRS = {
    "includes": attr.label_list(
        allow_files = True,
        doc = "Files for .include, found by their name or their path in the package or workspace.",
    ),
    "srcs": attr.label_list(allow_files = True, doc = "Assembled together, as one unit."),
    "_otbn_as": tool("//hw/ip/otbn/util:otbn_as"),
}

_LINK_ATTRS = _ASSEMBLE_ATTRS | {
    "deps": attr.label_list(allow_files = [".o"], doc = "otbn_library targets, linked in order."),
    "_otbn_build": tool("//util:otbn_build"),
}

_FLAGS_ATTRS = {"args": attr.string_list(doc = "Flags for the assembler.")}

_SIM_ATTRS = _LINK_ATTRS | {
    "masked": attr.bool(doc = "Run on the masked configuration."),
    "_sim_test": tool("//hw/ip/otbn/util:otbn_sim_test", "target"),
    "_simulator": tool("//hw/ip/otbn/dv/otbnsim:standalone", "target"),
}

def _include_folders(ctx):
    folders = []
    for target in ctx.attr.includes:
        for file in target.files.to_list():
            parts = [part for part in (file.root.path, target.label.workspace_root) if part]
            root = "/".join(parts) or "."
            folders += [file.dirname or ".", root + "/" + target.label.package, root]
    return depset(folders)

def _assemble(ctx, srcs, flags = []):
    output = ctx.actions.declare_file(ctx.label.name + ".o")
    args = ctx.actions.args().add("-o", output).add_all(_include_folders(ctx), format_each = "-I%s")
    ctx.actions.run(
        executable = ctx.executable._otbn_as,
        arguments = [args.add_all(flags).add_all(srcs)],
        inputs = srcs + ctx.files.includes,
        outputs = [output],
        mnemonic = "OtbnAssemble",
        use_default_shell_env = True,
    )
    return output

def _link(ctx, srcs, flags = []):
    name = ctx.label.name
    own = _assemble(ctx, srcs, flags)
    elf, embed, archive = [
        ctx.actions.declare_file(pattern.format(name))
        for pattern in ("{}.elf", "{}.rv32embed.o", "lib{}.rv32embed.a")
    ]
    args = ctx.actions.args().add_all(["--no-assembler", "--archive", "--app-name", name])
    ctx.actions.run(
        executable = ctx.executable._otbn_build,
        arguments = [args.add("--out-dir", elf.dirname).add(own).add_all(ctx.files.deps)],
        inputs = [own] + ctx.files.deps,
        outputs = [elf, embed, archive],
        mnemonic = "OtbnLink",
        use_default_shell_env = True,
    )
    return struct(own = own, elf = elf, embed = embed, archive = archive)

def _otbn_library(ctx):
    return DefaultInfo(files = depset([_assemble(ctx, ctx.files.srcs, ctx.attr.args)]))

otbn_library = rule(
    implementation = _otbn_library,
    doc = "Assembles NAME.o.",
    attrs = _ASSEMBLE_ATTRS | _FLAGS_ATTRS,
)

# Loading CcInfo and cc_common from rules_cc would need a download.
# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _otbn_binary(ctx):
    built = _link(ctx, ctx.files.srcs, ctx.attr.args)
    library = cc_common.create_library_to_link(
        actions = ctx.actions,
        static_library = built.archive,
    )
    inputs = cc_common.create_linker_input(owner = ctx.label, libraries = depset([library]))
    linking = cc_common.create_linking_context(linker_inputs = depset([inputs]))
    files = [built.own, built.elf, built.embed, built.archive]
    return [
        DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files)),
        CcInfo(linking_context = linking),
        OutputGroupInfo(
            otbn_objs = depset([built.own] + ctx.files.deps),
            elf = depset([built.elf]),
            rv32embed = depset([built.embed]),
            archive = depset([built.archive]),
        ),
    ]

otbn_binary = rule(
    implementation = _otbn_binary,
    doc = "Builds NAME.o, NAME.elf, and NAME.rv32embed.o and libNAME.rv32embed.a for firmware.",
    attrs = _LINK_ATTRS | _FLAGS_ATTRS,
)

def _simulate(ctx, elf, expectations):
    given = {flag: file for flag, file in expectations.items() if file}
    arguments = [part for flag, file in given.items() for part in (flag, rooted(file.short_path))]
    if ctx.attr.masked:
        arguments.append("--masked")
    return tool_test(ctx, [ctx.attr._sim_test, ctx.attr._simulator], elf, arguments, given.values())

def _otbn_sim_test(ctx):
    if bool(ctx.attr.binary) == bool(ctx.attr.srcs or ctx.attr.deps):
        fail("give either binary, or srcs and deps")
    if ctx.file.testcase and (ctx.file.exp or ctx.file.dexp):
        fail("give either testcase, or exp and dexp")
    elf = only_elf([ctx.attr.binary]) if ctx.attr.binary else _link(ctx, ctx.files.srcs).elf
    return _simulate(ctx, elf, {
        "--expected_dmem": ctx.file.dexp,
        "--expected_regs": ctx.file.exp,
        "--testcase": ctx.file.testcase,
    })

otbn_sim_test = rule(
    implementation = _otbn_sim_test,
    doc = "Runs a program on the simulator and compares registers and memory.",
    attrs = _SIM_ATTRS | {
        "binary": attr.label(allow_files = True, doc = "An otbn_binary, in place of srcs."),
        "dexp": attr.label(allow_single_file = True, doc = "Expected DMEM."),
        "exp": attr.label(allow_single_file = True, doc = "Expected registers."),
        "testcase": attr.label(allow_single_file = True, doc = "Inputs and outputs, in Hjson."),
    },
    test = True,
)

def otbn_sim_test_suite(name, tests, **kwargs):
    """One otbn_sim_test, NAMEcase_STEM, for each Hjson file, and a manual suite of them.

    Args:
      name: The suite's name.
      tests: The Hjson test cases.
      **kwargs: Attributes for each otbn_sim_test.
    """
    names = []
    for testcase in tests:
        stem = testcase.replace(":", "/").split("/")[-1].removesuffix(".hjson")
        names.append("{}case_{}".format(name, stem))
        otbn_sim_test(name = names[-1], testcase = testcase, **kwargs)
    native.test_suite(name = name, tests = names, tags = ["manual"])

def _otbn_autogen_sim_test(ctx):
    is_testcase = ctx.attr.type == "testcase"
    suffixes = [".hjson"] if is_testcase else ["_data.s", ".exp"]
    generated = [ctx.actions.declare_file(ctx.label.name + suffix) for suffix in suffixes]
    ctx.actions.run(
        executable = ctx.executable.testgen,
        arguments = [ctx.actions.args().add("-s", ctx.attr.seed).add_all(generated)],
        outputs = generated,
        mnemonic = "OtbnTestgen",
        use_default_shell_env = True,
    )
    elf = _link(ctx, ctx.files.srcs + generated[:-1]).elf
    return _simulate(ctx, elf, {"--testcase" if is_testcase else "--expected_regs": generated[-1]})

otbn_autogen_sim_test = rule(
    implementation = _otbn_autogen_sim_test,
    doc = "An otbn_sim_test whose data and expectations a program generates.",
    attrs = _SIM_ATTRS | {
        "seed": attr.int(),
        "testgen": attr.label(
            mandatory = True,
            executable = True,
            cfg = "exec",
            doc = "Run as `-s SEED DATA.s OUT.exp`, or for the type testcase `-s SEED OUT.hjson`.",
        ),
        "type": attr.string(default = "expectation", values = ["expectation", "testcase"]),
    },
    test = True,
)

def otbn_sim_testgen(name, testgen, number, **kwargs):
    """The otbn_autogen_sim_tests NAME0, NAME1 and so on, and a manual suite of them.

    Args:
      name: The suite's name.
      testgen: The generator. Its seed is the test's number.
      number: How many tests.
      **kwargs: Attributes for each test, such as srcs, deps and type.
    """
    names = [name + str(seed) for seed in range(number)]
    for seed, test in enumerate(names):
        otbn_autogen_sim_test(name = test, testgen = testgen, seed = seed, **kwargs)
    native.test_suite(name = name, tests = names, tags = ["manual"])

_CHECK_ATTRS = {
    "deps": attr.label_list(allow_files = True, doc = "One otbn_binary, test or ELF file."),
}

_ROUTINE_ATTRS = _CHECK_ATTRS | {
    "initial_constants": attr.string_list(doc = "What is known at the start, such as x3:5."),
    "subroutine": attr.string(doc = "The routine to look at, in place of the whole program."),
}

def _routine_args(ctx):
    constants = ["--constants"] + ctx.attr.initial_constants if ctx.attr.initial_constants else []
    return constants + (["--subroutine", ctx.attr.subroutine] if ctx.attr.subroutine else [])

def _otbn_consttime_test(ctx):
    if ctx.attr.strict and ctx.attr.ignore_addresses:
        fail("give either strict or ignore_addresses")
    arguments = ["--verbose"] + _routine_args(ctx)
    if ctx.attr.ignore_addresses:
        arguments.append("--ignore-addresses")
    elif not (ctx.attr.secrets or ctx.attr.strict):
        # With everything secret, so is each pointer. OpenTitan's tests count on passing then.
        arguments.append("--warn-addresses")
    if not ctx.attr.strict:
        # OpenTitan's checker passes over such names, so its tests may have some.
        arguments.append("--warn-unknown-secrets")
    for flag, values in [("--secrets", ctx.attr.secrets), ("--ignore", ctx.attr.ignore)]:
        arguments += [flag] + values if values else []
    return tool_test(ctx, [ctx.attr._checker], only_elf(ctx.attr.deps), [words(arguments)])

otbn_consttime_test = rule(
    implementation = _otbn_consttime_test,
    doc = "Fails if a secret can steer a branch, a loop count, an address or a register index.",
    attrs = _ROUTINE_ATTRS | {
        "ignore": attr.string_list(doc = "Accept what leaks during calls of these routines."),
        "ignore_addresses": attr.bool(doc = "Accept secret DMEM addresses and register indices."),
        "secrets": attr.string_list(doc = "What is secret at the start. By default, everything."),
        "strict": attr.bool(doc = "Fail on an unknown secret; without secrets, on an address too."),
        "_checker": tool("//hw/ip/otbn/util:check_const_time", "target"),
    },
    test = True,
)

def _otbn_clobbers_test(ctx):
    return tool_test(ctx, [ctx.attr._checker], only_elf(ctx.attr.deps), ["-v"], ctx.files.srcs)

otbn_clobbers_test = rule(
    implementation = _otbn_clobbers_test,
    doc = "Fails if a routine changes a register that its header comment does not list.",
    attrs = _CHECK_ATTRS | {
        "srcs": attr.label_list(allow_files = True, doc = "Every file that the program came from."),
        "_checker": tool("//hw/ip/otbn/util:check_clobbers", "target"),
    },
    test = True,
)

def _otbn_insn_count_range(ctx):
    elf = only_elf(ctx.attr.deps)
    output = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.run_shell(
        command = '"${@:2}" > "$1"',
        arguments = [output.path, ctx.executable._counter.path, elf.path] + _routine_args(ctx),
        tools = [ctx.executable._counter],
        inputs = [elf],
        outputs = [output],
        mnemonic = "OtbnInsnCount",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([output]))

otbn_insn_count_range = rule(
    implementation = _otbn_insn_count_range,
    doc = "Writes the least and the greatest number of instructions that a run takes to NAME.txt.",
    attrs = _ROUTINE_ATTRS | {"_counter": tool("//hw/ip/otbn/util:get_instruction_count_range")},
)
