# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Freestanding C and assembly for Ibex."""

Rv32Info = provider(
    doc = "What compiling against a library and linking it take, as depsets.",
    fields = ["defines", "hdrs", "includes", "objects"],
)

_GCC = "riscv32-unknown-elf-gcc"

# The 2.2 ISA has CSR instructions in its base; naming zicsr would select a 64-bit libgcc.
_MACHINE = ["-march=rv32imc", "-misa-spec=2.2", "-mabi=ilp32"]

_COPTS = [
    "-std=gnu11",
    "-Os",
    "-g",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-ffreestanding",
    "-ffunction-sections",
    "-fdata-sections",
]

_ATTRS = {
    "copts": attr.string_list(doc = "More compiler flags, for this target's sources alone."),
    "defines": attr.string_list(doc = "Macros, for this target and those that depend on it."),
    "deps": attr.label_list(doc = "rv32_library and otbn_binary targets."),
    "hdrs": attr.label_list(allow_files = True),
    "includes": attr.string_list(doc = "More include folders, relative to the package."),
    "srcs": attr.label_list(allow_files = [".c", ".S", ".h"]),
}

def _dependency(target):
    if Rv32Info in target:
        return target[Rv32Info]
    embedded = target[OutputGroupInfo].rv32embed
    return Rv32Info(defines = depset(), hdrs = depset(), includes = depset(), objects = embedded)

def _include_folders(ctx):
    root = ctx.label.workspace_root or "."
    folders = [root] + ["/".join([root, ctx.label.package, path]) for path in ctx.attr.includes]
    return folders + [ctx.bin_dir.path + "/" + folder for folder in folders]

def _compile(ctx):
    deps = [_dependency(target) for target in ctx.attr.deps]
    defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps])
    hdrs = depset(ctx.files.hdrs, transitive = [dep.hdrs for dep in deps])
    includes = depset(_include_folders(ctx), transitive = [dep.includes for dep in deps])
    flags = ctx.actions.args().add_all(_MACHINE + _COPTS + ctx.attr.copts)
    flags.add_all(defines, format_each = "-D%s").add_all(includes, format_each = "-I%s")
    private_hdrs = [file for file in ctx.files.srcs if file.extension == "h"]
    objects = []
    for source in [file for file in ctx.files.srcs if file.extension != "h"]:
        output = ctx.actions.declare_file("{}.objs/{}.o".format(ctx.label.name, source.basename))
        ctx.actions.run(
            executable = _GCC,
            arguments = [flags, "-c", source.path, "-o", output.path],
            inputs = depset([source] + private_hdrs, transitive = [hdrs]),
            outputs = [output],
            mnemonic = "Rv32Compile",
            progress_message = "Compiling " + source.short_path,
            use_default_shell_env = True,
        )
        objects.append(output)
    objects = depset(objects, transitive = [dep.objects for dep in deps])
    return Rv32Info(defines = defines, hdrs = hdrs, includes = includes, objects = objects)

def _rv32_library(ctx):
    info = _compile(ctx)
    ctx.actions.run(
        executable = "riscv32-unknown-elf-ar",
        arguments = [ctx.actions.args().add("qcsD", ctx.outputs.archive).add_all(info.objects)],
        inputs = info.objects,
        outputs = [ctx.outputs.archive],
        mnemonic = "Rv32Archive",
        use_default_shell_env = True,
    )
    return [info, DefaultInfo(files = info.objects)]

rv32_library = rule(
    implementation = _rv32_library,
    doc = "Objects for an rv32_binary. On request, libNAME.a holds them and all of their deps'.",
    attrs = _ATTRS,
    outputs = {"archive": "lib%{name}.a"},
)

def _rv32_binary(ctx):
    objects = _compile(ctx).objects
    elf, image, link_map = ctx.outputs.elf, ctx.outputs.bin, ctx.outputs.map
    flags = ctx.actions.args().add_all(_MACHINE + ["-nostdlib", "-Wl,--gc-sections"])
    flags.add("-T", ctx.file.linker_script).add(link_map, format = "-Wl,-Map=%s").add("-o", elf)
    flags.add_all(ctx.attr.linkopts).add_all(objects).add("-lgcc")
    ctx.actions.run(
        executable = _GCC,
        arguments = [flags],
        inputs = depset([ctx.file.linker_script], transitive = [objects]),
        outputs = [elf, link_map],
        mnemonic = "Rv32Link",
        progress_message = "Linking %{output}",
        use_default_shell_env = True,
    )
    ctx.actions.run(
        executable = "riscv32-unknown-elf-objcopy",
        arguments = ["-O", "binary", elf.path, image.path],
        inputs = [elf],
        outputs = [image],
        mnemonic = "Rv32Image",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([elf]), runfiles = ctx.runfiles([elf]))

rv32_binary = rule(
    implementation = _rv32_binary,
    doc = "NAME.elf, linked with libgcc and no C library; also NAME.bin and NAME.map.",
    attrs = _ATTRS | {
        "linker_script": attr.label(allow_single_file = True, mandatory = True),
        "linkopts": attr.string_list(),
    },
    outputs = {"bin": "%{name}.bin", "elf": "%{name}.elf", "map": "%{name}.map"},
)
