# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Python libraries, programs and tests, on the interpreter and packages that bazel.sh pins."""

load(":launcher.bzl", "quote", "rooted", "words", "write_launcher")

PythonInfo = provider(
    doc = "What importing a library takes, besides its runfiles.",
    fields = {"imports": "depset of folders for PYTHONPATH, as short paths"},
)

_LIBRARY_ATTRS = {
    "data": attr.label_list(allow_files = True, doc = "Files and programs needed at run time."),
    "deps": attr.label_list(providers = [PythonInfo]),
    "imports": attr.string_list(
        default = ["."],
        doc = "Folders for PYTHONPATH, relative to the package.",
    ),
    "srcs": attr.label_list(allow_files = [".py"]),
}

_PROGRAM_ATTRS = _LIBRARY_ATTRS | {
    "env": attr.string_dict(doc = "Environment variables, after $(rootpath) expansion."),
    "paths": attr.string_keyed_label_dict(
        allow_files = True,
        doc = "Variables that get a target's absolute path: its executable, or files joined by :.",
    ),
}

def _imports(ctx):
    repository = ["..", ctx.label.workspace_name] if ctx.label.workspace_name else []
    package = repository + [ctx.label.package or "."]
    return depset(
        ["/".join(package + ([] if path == "." else [path])) for path in ctx.attr.imports],
        transitive = [dep[PythonInfo].imports for dep in ctx.attr.deps],
        order = "preorder",
    )

def _runfiles(ctx, files, more_targets):
    targets = ctx.attr.data + ctx.attr.deps + more_targets
    own = ctx.runfiles(files, depset(transitive = [target.files for target in targets]))
    return own.merge_all([target[DefaultInfo].default_runfiles for target in targets])

def _paths(target):
    executable = target[DefaultInfo].files_to_run.executable
    files = [executable] if executable else target.files.to_list()
    return ":".join([rooted(file.short_path) for file in files])

def _program(ctx, files, last_lines):
    located = ctx.attr.data + ctx.attr.paths.values()
    variables = {
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONNOUSERSITE": "1",
        "PYTHONPATH": ":".join([rooted(path) for path in _imports(ctx).to_list()]),
    }
    for name, value in ctx.attr.env.items():
        variables[name] = quote(ctx.expand_location(value, {t: None for t in located}.keys()))
    for name, target in ctx.attr.paths.items():
        variables[name] = _paths(target)
    exports = ["export {}={}".format(*item) for item in variables.items()]
    return DefaultInfo(
        executable = write_launcher(ctx, exports + last_lines),
        runfiles = _runfiles(ctx, ctx.files.srcs + files, ctx.attr.paths.values()),
    )

def _python_library(ctx):
    return [
        DefaultInfo(files = depset(ctx.files.srcs), runfiles = _runfiles(ctx, ctx.files.srcs, [])),
        PythonInfo(imports = _imports(ctx)),
    ]

python_library = rule(implementation = _python_library, attrs = _LIBRARY_ATTRS)

def _python_binary(ctx):
    if bool(ctx.attr.main) == bool(ctx.attr.module):
        fail("give either main or module")
    start = rooted(ctx.file.main.short_path) if ctx.attr.main else words(["-m", ctx.attr.module])

    # Under `bazel run`, relative paths mean what they mean to the user. -P keeps that folder
    # from shadowing a module.
    program = _program(ctx, ctx.files.main, [
        'cd "${BUILD_WORKING_DIRECTORY:-.}" && unset BUILD_WORKING_DIRECTORY',
        'exec python {}{} "$@"'.format("-P " if ctx.attr.module else "", start),
    ])
    return [program, PythonInfo(imports = _imports(ctx))]

python_binary = rule(
    implementation = _python_binary,
    attrs = _PROGRAM_ATTRS | {
        "main": attr.label(allow_single_file = [".py"], doc = "The script to run."),
        "module": attr.string(doc = "The module to run, in place of a script."),
    },
    executable = True,
)

def _like_rules_python(name, kwargs):
    """Attributes of rules_python as ours. There, modules are also found from the root."""
    depth = len([part for part in native.package_name().split("/") if part])
    imports = kwargs.get("imports", []) + ["/".join([".."] * depth) or "."]
    ignored = ("legacy_create_init", "python_version", "srcs_version")
    kept = {key: value for key, value in kwargs.items() if key not in ignored}
    return kept | {"imports": imports, "name": name}

def py_library(name, **kwargs):
    """python_library for a BUILD file that was written for rules_python."""
    python_library(**_like_rules_python(name, kwargs))

def py_binary(name, srcs, main = None, **kwargs):
    """python_binary for such a file.

    Args:
      name: The target's name.
      srcs: The script and its modules.
      main: How the script's path ends. By default, NAME.py.
      **kwargs: The other attributes.
    """
    main = main or name + ".py"
    ends = ("/" + main, ":" + main)
    main = ([src for src in srcs if src.endswith(ends) and main not in srcs] + [main])[0]
    python_binary(srcs = srcs, main = main, **_like_rules_python(name, kwargs))

def _pytest_test(ctx):
    tests = [
        rooted(file.short_path)
        for file in ctx.files.srcs
        if file.basename.startswith("test_") or file.basename.endswith("_test.py")
    ]
    if not tests:
        fail("srcs has no test_*.py or *_test.py")
    return _program(ctx, [], [
        "unset BUILD_WORKING_DIRECTORY",
        'export XDG_CACHE_HOME="$TEST_TMPDIR/cache" XDG_CONFIG_HOME="$TEST_TMPDIR/config"',
        'export HYPOTHESIS_STORAGE_DIRECTORY="$TEST_TMPDIR/hypothesis"',
        " ".join([
            'exec python -m pytest -p no:cacheprovider --rootdir="$root" --config-file=/dev/null',
            '--confcutdir="$root" --basetemp="$TEST_TMPDIR/pytest"',
            '${XML_OUTPUT_FILE:+"--junitxml=$XML_OUTPUT_FILE"}',
            '${TESTBRIDGE_TEST_ONLY:+-k "$TESTBRIDGE_TEST_ONLY"}',
        ] + tests + ['"$@"']),
    ])

pytest_test = rule(
    implementation = _pytest_test,
    doc = "Runs pytest on the test_*.py and *_test.py among srcs. --test_filter is pytest's -k.",
    attrs = _PROGRAM_ATTRS,
    test = True,
)
