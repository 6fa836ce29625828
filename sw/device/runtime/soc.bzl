# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Firmware for the simulated system."""

load("//rules:firmware.bzl", "rv32_binary")
load("//rules:launcher.bzl", "rooted", "write_launcher")

def soc_firmware(name, deps = [], **kwargs):
    """An rv32_binary with the system's start-up code and memory layout."""
    rv32_binary(
        name = name,
        deps = deps + [Label("//sw/device/runtime")],
        linker_script = Label("//sw/device/runtime:soc.ld"),
        **kwargs
    )

def _soc_run(ctx):
    model, image = ctx.executable._model, ctx.file.image
    command = 'exec {} --max-cycles {} "$@" {}'.format(
        rooted(model.short_path),
        ctx.attr.max_cycles,
        rooted(image.short_path),
    )
    return DefaultInfo(
        executable = write_launcher(ctx, [command]),
        runfiles = ctx.runfiles([model, image]),
    )

_soc_test = rule(
    implementation = _soc_run,
    attrs = {
        "image": attr.label(allow_single_file = True, mandatory = True),
        "max_cycles": attr.int(mandatory = True),
        "_model": attr.label(
            default = "//sw/device/runtime:model",
            allow_files = True,
            executable = True,
            cfg = "target",
        ),
    },
    test = True,
)

def soc_test(name, max_cycles = 10000000, size = "medium", tags = [], **kwargs):
    """A test that builds firmware and runs it on the system. main() must return 0 in time."""
    soc_firmware(name = name + "_firmware", **kwargs)
    _soc_test(
        name = name,
        image = name + "_firmware.bin",
        max_cycles = max_cycles,
        size = size,
        tags = tags,
    )
