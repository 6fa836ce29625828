# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""SystemVerilog libraries, and Verilator's models and lint."""

load(":launcher.bzl", "words", "write_launcher")

_FIELDS = {
    "hdrs": "Included files; their folders are include folders.",
    "packages": "Packages, each after those that it imports.",
    "searched": "A dependency's files, read only when a module or an include names them.",
    "srcs": "Modules and interfaces.",
    "waivers": "Verilator configuration files.",
}

SvInfo = provider(doc = "Depsets of files, dependencies first.", fields = _FIELDS)

_DEPS = {"deps": attr.label_list(providers = [SvInfo])}

_DESIGN_ATTRS = _DEPS | {
    "defines": attr.string_list(doc = "SystemVerilog macros, as NAME or NAME=VALUE."),
    "parameters": attr.string_dict(doc = "Values of the top module's parameters."),
    "top": attr.string(mandatory = True),
    "vopts": attr.string_list(doc = "More flags for Verilator."),
}

def _gather(ctx, own = None):
    return SvInfo(**{
        field: depset(
            getattr(own, field) if own else [],
            transitive = [getattr(dep[SvInfo], field) for dep in ctx.attr.deps],
            order = "postorder",
        )
        for field in _FIELDS
    })

def _files(info):
    return depset(transitive = [getattr(info, field) for field in _FIELDS])

def _folders(files, path_of):
    return {path_of(file).rpartition("/")[0] or ".": None for file in files}.keys()

def _source_arguments(info, path_of):
    """Returns the arguments that name the sources, in a form that Verilator and slang share."""
    searched = info.searched.to_list()
    arguments = ["+incdir+" + path for path in _folders(info.hdrs.to_list() + searched, path_of)]
    for folder in _folders(searched, path_of):
        arguments += ["-y", folder]
    return arguments + [path_of(file) for file in info.packages.to_list() + info.srcs.to_list()]

def _design_arguments(ctx, info, path_of):
    return (
        ["--top-module", ctx.attr.top] +
        ["-G{}={}".format(*item) for item in ctx.attr.parameters.items()] +
        ["-D" + define for define in ctx.attr.defines] +
        [path_of(file) for file in info.waivers.to_list()] +
        _source_arguments(info, path_of) +
        ctx.attr.vopts
    )

def _sv_library(ctx):
    info = _gather(ctx, ctx.files)
    return [info, DefaultInfo(files = _files(info), runfiles = ctx.runfiles([], _files(info)))]

sv_library = rule(
    implementation = _sv_library,
    attrs = _DEPS | {
        field: attr.label_list(allow_files = True, doc = doc)
        for field, doc in _FIELDS.items()
    },
)

def _sv_filelist(ctx):
    info = _gather(ctx)
    listing = ctx.actions.declare_file(ctx.label.name + ".f")
    text = "\n".join(_source_arguments(info, lambda file: file.short_path)) + "\n"
    ctx.actions.write(listing, text.replace("-y\n", "-y "))
    return DefaultInfo(files = depset([listing]), runfiles = ctx.runfiles([listing], _files(info)))

sv_filelist = rule(
    implementation = _sv_filelist,
    doc = "NAME.f, for `verilator -f` or `read_slang -f` in the root of the runfiles.",
    attrs = _DEPS,
)

def _verilator_lint_test(ctx):
    info = _gather(ctx)
    arguments = _design_arguments(ctx, info, lambda file: file.short_path)
    command = 'cd "$root" && exec verilator --lint-only -Wall ' + words(arguments)
    return DefaultInfo(
        executable = write_launcher(ctx, [command]),
        runfiles = ctx.runfiles([], _files(info)),
    )

_lint_test = rule(implementation = _verilator_lint_test, attrs = _DESIGN_ATTRS, test = True)

def verilator_lint_test(name, tags = [], size = "small", **kwargs):
    """A test, tagged `lint`, that Verilator has no warning about a design."""
    _lint_test(name = name, tags = tags + ["lint"], size = size, **kwargs)

# Verilator's makefile runs in the object folder, so C++ paths are made absolute. make names a
# temporary file after its process id, which is the same in every sandbox. Few large files
# compile in less time than many small ones.
_BUILD_MODEL = """\
set -e
objects="$(mktemp -d)"
trap 'rm -rf "$objects"' EXIT
verilator --cc --exe --quiet --output-groups 1 --Mdir "$objects" -o model {includes} {sources} "$@"
TMPDIR="$objects" make --silent --jobs=2 -C "$objects" -f {makefile} {variables} > /dev/null
mv "$objects/model" {output}
"""

# Calls within the library need not go through its table of symbols.
_SHARED_FLAGS = "-fPIC -fno-semantic-interposition -fvisibility-inlines-hidden"

# The `opt` of a model whose runs take longer than its build. Level 2 of x86-64 can count bits.
LONG_RUNS = "-O2 -march=x86-64-v2"

def _verilator_model(ctx):
    info = _gather(ctx)
    model = ctx.actions.declare_file(ctx.label.name + (".so" if ctx.attr.shared else ""))
    sources = [file for file in ctx.files.srcs if file.extension in ("c", "cc", "cpp")]
    arguments = _design_arguments(ctx, info, lambda file: file.path)
    arguments += [] if sources else ["--main", "--timing"]
    arguments += ["--trace-vcd"] if ctx.attr.trace else []
    arguments += ["-CFLAGS", _SHARED_FLAGS, "-LDFLAGS", "-shared"] if ctx.attr.shared else []
    others = [
        "OPT_SLOW=" + (ctx.attr.opt if ctx.attr.opt_all else "-O0"),
        "OPT_GLOBAL=" + ("-O1" if ctx.attr.opt == LONG_RUNS else "-O0"),
    ]
    for flag in ctx.attr.copts:
        arguments += ["-CFLAGS", flag]
    roots = [ctx.label.workspace_root, ctx.bin_dir.path + "/" + ctx.label.workspace_root]
    ctx.actions.run_shell(
        command = _BUILD_MODEL.format(
            includes = " ".join(['-CFLAGS "-I$PWD/{}"'.format(root) for root in roots]),
            makefile = "V{}.mk".format(ctx.attr.top),
            output = model.path,
            sources = " ".join(['"$PWD/{}"'.format(file.path) for file in sources]),
            variables = words(["OPT_FAST=" + ctx.attr.opt] + others),
        ),
        arguments = arguments,
        inputs = depset(ctx.files.srcs, transitive = [_files(info)]),
        outputs = [model],
        mnemonic = "Verilate",
        progress_message = "Building the Verilator model %{label}",
        use_default_shell_env = True,
    )
    return DefaultInfo(executable = model, runfiles = ctx.runfiles(ctx.files.data))

_MODEL_ATTRS = _DESIGN_ATTRS | {
    "copts": attr.string_list(doc = "More flags for the C++ compiler."),
    "data": attr.label_list(allow_files = True),
    "opt": attr.string(default = "-O1", doc = "Optimisation of the code that runs each cycle."),
    "opt_all": attr.bool(doc = "Optimise the code that settles the logic likewise."),
    "shared": attr.bool(doc = "Make a shared library, NAME.so, in place of a program."),
    "srcs": attr.label_list(
        allow_files = True,
        doc = "The C++ harness and its headers. Without one, the top module runs by itself.",
    ),
    "trace": attr.bool(doc = "Let the harness write VCD waveforms."),
}

verilator_model = rule(implementation = _verilator_model, attrs = _MODEL_ATTRS, executable = True)

verilator_test = rule(implementation = _verilator_model, attrs = _MODEL_ATTRS, test = True)
