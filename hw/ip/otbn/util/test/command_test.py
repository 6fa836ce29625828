# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What all commands share: streams that fail, signals, children and output files."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import UTIL

from otbn_tools.command import check_outputs
from otbn_tools.errors import ToolError

PRELUDE = """
import multiprocessing, os, signal, subprocess, sys, time
from otbn_tools.command import run_command
from otbn_tools.errors import ToolError
from otbn_tools.processes import *
def main():
    return run_command(work, failure=2)
"""


def start(text, redirection=""):
    """A command whose module has this text, and whose function `work` does the job."""
    Path("sample.py").write_text(PRELUDE + text)
    program = "from otbn_tools.launch import launch; launch('sample')"
    return subprocess.Popen(
        ["sh", "-c", f'exec "$0" -c "$1" {redirection}', sys.executable, program],
        env=os.environ | {"PYTHONPATH": str(UTIL)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def outcome(text, redirection=""):
    command = start(text, redirection)
    out, err = command.communicate()
    return command.returncode, out, err


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("size", [1, 100_000])
@pytest.mark.parametrize("end", ["return 0", "return 1", "sys.exit(0)"])
def test_output_that_cannot_be_written_is_a_failure(redirection, size, end):
    status, _, err = outcome(f"def work(): print('x' * {size}); {end}", redirection)
    assert (status, len(err.splitlines())) == (2, 1)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_an_error_never_goes_to_standard_output(redirection):
    assert outcome("def work(): raise ToolError('bad')", redirection) == (2, "", "")
    assert outcome("def work(): print('ok'); return 0", redirection) == (0, "ok\n", "")


def test_closed_input_is_an_error():
    assert outcome("def work(): sys.stdin.read()", "<&-")[0] == 2


def test_ctrl_c_during_imports_is_quiet():
    assert outcome("signal.raise_signal(signal.SIGINT)") == (130, "", "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_where_it_is_deferred_and_then_unwinds(number):
    text = f"""
def work():
    try:
        with signals_deferred():
            signal.raise_signal({int(number)})
            print("whole")
        print("too far")
    finally:
        print("tidy")
"""
    assert outcome(text) == (128 + number, "whole\ntidy\n", "")


@pytest.mark.parametrize(
    "child",
    [
        "subprocess.Popen(['sleep', '600'], preexec_fn=ends_with_parent())",
        "pool = multiprocessing.Pool(1, start_worker); pool.apply(int); "
        "pool.apply_async(time.sleep, [600]); time.sleep(0.2)",
    ],
)
def test_children_end_with_a_killed_parent(child):
    command = start(f"def work(): {child}; print(flush=True); time.sleep(600)")
    command.stdout.readline()
    command.kill()
    command.communicate(timeout=120)  # the pipes stay open for as long as a child lives


def test_outputs_that_name_one_file_are_refused():
    Path("old").touch()
    os.link("old", "hard")
    Path("soft").symlink_to("new")
    for first, second in [("new", "./new"), ("new", "soft"), ("old", "hard")]:
        with pytest.raises(ToolError, match=f"overwrite the output {first}"):
            check_outputs([first, second])
    with pytest.raises(ToolError, match="overwrite the input old"):
        check_outputs(["hard"], ["old"])
    check_outputs(["new", "old", os.devnull, os.devnull], [os.devnull])
