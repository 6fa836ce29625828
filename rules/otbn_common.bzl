# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the rules of otbn.bzl and otbn_campaigns.bzl share."""

load(":launcher.bzl", "rooted", "write_launcher")

def tool(label, cfg = "exec"):
    """Returns a private attribute for one of this project's programs."""
    return attr.label(default = Label(label), executable = True, cfg = cfg)

def only_elf(targets):
    """Finds the one ELF file.

    Args:
      targets: Binaries, tests or plain files.

    Returns:
      The file.
    """
    elves = []
    for target in targets:
        has_group = OutputGroupInfo in target and "elf" in target[OutputGroupInfo]
        files = target[OutputGroupInfo].elf if has_group else target.files
        elves += [file for file in files.to_list() if file.extension == "elf"]
    if len(elves) != 1:
        fail("expected exactly one ELF file, found {}".format(len(elves)))
    return elves[0]

def tool_test(ctx, tools, elf, flags, files = []):
    """Makes a test that runs a program on an ELF file.

    Args:
      ctx: The rule's context.
      tools: The program, then any that it is given before the ELF file.
      elf: That file, which is also the output group `elf`.
      flags: Words of the shell. The test's own arguments follow them.
      files: What else the program reads.

    Returns:
      The test's providers.
    """
    paths = [rooted(each[DefaultInfo].files_to_run.executable.short_path) for each in tools]
    command = ["exec"] + paths[:1] + flags + ['"$@"', "--"] + paths[1:] + [rooted(elf.short_path)]
    runfiles = [each[DefaultInfo].default_runfiles for each in tools]
    return [
        DefaultInfo(
            executable = write_launcher(ctx, [" ".join(command)], ".sh"),
            runfiles = ctx.runfiles([elf] + files).merge_all(runfiles),
        ),
        OutputGroupInfo(elf = depset([elf])),
    ]
