# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Leakage and fault campaigns. Load them from otbn.bzl; docs/campaigns.md has their attributes."""

load(":launcher.bzl", "words")
load(":otbn_common.bzl", "only_elf", "tool", "tool_test")

def _attrs(program):
    return {
        "masked": attr.bool(doc = "Simulate the masked configuration, not the extended one."),
        "target": attr.label(mandatory = True, allow_files = True, doc = "A binary, or a test."),
        "_campaign": tool(program, "target"),
    }

def _secrets(doc):
    return attr.string_dict(doc = doc + ' Maps "SYMBOL[,SYMBOL]" to "MODE:BYTES:HEX[:MODULUS]".')

def _campaign(ctx, flags, more = []):
    """Each flag takes an attribute. One that is empty is left to the program's default."""
    arguments = ["--masked"] if ctx.attr.masked else []
    for flag, value in flags.items():
        if type(value) == "dict":
            arguments += ["{}={}={}".format(flag, *item) for item in value.items()]
        elif type(value) == "list":
            arguments += ["{}={}".format(flag, item) for item in value]
        elif value != "":
            arguments.append("{}={}".format(flag, value))
    elf = only_elf([ctx.attr.target])
    return tool_test(ctx, [ctx.attr._campaign], elf, [words(arguments + more)])

def _tvla(ctx):
    return _campaign(ctx, {
        "--experiments": ctx.attr.num_experiments,
        "--fixed-background": ctx.attr.fixed_background_secrets,
        "--random-background": ctx.attr.random_background_secrets,
        "--secret": ctx.attr.tvla_secrets,
        "--threshold": ctx.attr.t_threshold,
    })

otbn_tvla_sim_test = rule(
    implementation = _tvla,
    doc = "Fails if modelled power draw tells a fixed secret from random ones.",
    attrs = _attrs("//hw/ip/otbn/util:otbn_tvla") | {
        "fixed_background_secrets": _secrets("Inputs that always have their value."),
        "num_experiments": attr.int(default = 1000, doc = "Runs, half of them in each class."),
        "random_background_secrets": _secrets("Inputs that are always random."),
        "t_threshold": attr.string(default = "4.5", doc = "The largest |t| that passes."),
        "tvla_secrets": _secrets("Inputs that are fixed in one class and random in the other."),
    },
    test = True,
)

def _fi(ctx):
    return _campaign(ctx, {
        "--attack": ctx.attr.attack_mode,
        "--begin": ctx.attr.window_begins,
        "--end": ctx.attr.window_ends,
        "--input-a": ctx.attr.target_a_secrets,
        "--input-b": ctx.attr.target_b_secrets,
        "--ok": ctx.attr.ok_symbol,
        "--ok-size": ctx.attr.ok_size or "",
        "--ok-value": ctx.attr.ok_value,
        "--result": ctx.attr.collision_symbol,
        "--result-mode": ctx.attr.collision_mode,
        "--result-modulus": ctx.attr.collision_modulus,
        "--result-size": ctx.attr.collision_size or "",
        "--threshold": ctx.attr.col_threshold,
    }, ["--fixed-count"] if ctx.attr.fixed_instruction_count else [])

_otbn_fi_sim_test = rule(
    implementation = _fi,
    attrs = _attrs("//hw/ip/otbn/util:otbn_fi") | {
        "attack_mode": attr.string(
            default = "collision",
            values = ["bypass", "collision", "corruption"],
        ),
        "col_threshold": attr.string(default = "1.0", doc = "A fraction of equal bits."),
        "collision_mode": attr.string(doc = "How shares join: unmasked, boolean or additive."),
        "collision_modulus": attr.string(doc = "Of additive shares."),
        "collision_size": attr.int(doc = "Bytes in each share of the result."),
        "collision_symbol": attr.string(doc = "Where the result is: one symbol, or two."),
        "fixed_instruction_count": attr.bool(),
        "ok_size": attr.int(doc = "Bytes at ok_symbol."),
        "ok_symbol": attr.string(doc = "Where the program says that it is OK."),
        "ok_value": attr.string(doc = "The number that means so."),
        "target_a_secrets": _secrets("Input A, whose instructions are skipped."),
        "target_b_secrets": _secrets("Input B."),
        "window_begins": attr.string_list(doc = "Labels from which every execution is skipped."),
        "window_ends": attr.string_list(doc = "Labels at which that stops."),
    },
    test = True,
)

def otbn_fi_sim_test(name, fixed_instruction_count = False, **kwargs):
    """Fails if an attack succeeds with one skipped instruction.

    Args:
      name: The test's name.
      fixed_instruction_count: Whether the host checks the count. Any number but 0 means True.
      **kwargs: The other attributes.
    """
    fixed = bool(fixed_instruction_count)
    _otbn_fi_sim_test(name = name, fixed_instruction_count = fixed, **kwargs)
