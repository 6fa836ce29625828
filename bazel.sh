#!/bin/sh
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Bazel, with every tool pinned. The first run installs the tools in .tools/, or in the folder
# that OTBN_PQC_TOOLS names. It needs Python 3.10 or later with pip, and no root.
#
#   ./bazel.sh build|test|run|... ARGUMENT...   Bazel itself
#   ./bazel.sh lint [--fix] [PATH...]           the linters and formatters
#   ./bazel.sh exec COMMAND...                  any command, with the tools on PATH
#   ./bazel.sh debian PACKAGE...                unpack Debian packages; print their folder
#   ./bazel.sh oldest-python                    install Python 3.10; print its path
#   ./bazel.sh newest-binutils                  install conda-forge's; print their folder
#   ./bazel.sh icarus|nextpnr                   install that tool; print its folder
#   ./bazel.sh relock [LIST...]                 rewrite the pins in third_party/tools/

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "bazel.sh: install Python 3.10 or later as python3 (on Debian, python3-pip)" >&2
  exit 1
fi
exec python3 "$(dirname "$0")/third_party/tools/launch.py" "$@"
