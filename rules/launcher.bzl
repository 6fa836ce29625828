# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Shell scripts that start a program among its runfiles."""

_PROLOGUE = """\
#!/bin/bash
# $root is the folder to which short paths are relative. A launcher has runfiles of its own, or
# sits among another program's.
if [[ -d "$0.runfiles" ]]; then root="$0.runfiles"; else root="$(dirname "$0"){up}"; fi
root="$(cd "$root/{workspace}" && pwd)" || exit
"""

def quote(text):
    """Returns `text` as one word of the shell."""
    return "'" + text.replace("'", "'\\''") + "'"

def words(texts):
    """Returns each of `texts` as one word of the shell."""
    return " ".join([quote(text) for text in texts])

def rooted(short_path):
    """Returns a word that a launcher expands to the absolute path of one of its runfiles."""
    return '"$root"/' + quote(short_path)

def write_launcher(ctx, lines, suffix = ""):
    """Writes the executable of a rule.

    Args:
      ctx: The rule's context.
      lines: Lines of bash, which may use `rooted` paths.
      suffix: What the script's name has after the target's.

    Returns:
      The script.
    """
    script = ctx.actions.declare_file(ctx.label.name + suffix)
    depth = ctx.label.name.count("/") + len([part for part in ctx.label.package.split("/") if part])
    prologue = _PROLOGUE.format(up = "/.." * (depth + 1), workspace = ctx.workspace_name)
    ctx.actions.write(script, prologue + "\n".join(lines) + "\n", is_executable = True)
    return script
