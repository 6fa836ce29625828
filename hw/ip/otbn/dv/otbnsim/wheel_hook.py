# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Makes pip compile the simulator's C, where it can. Elsewhere the wheel is pure Python."""

import runpy
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        script = runpy.run_path(str(Path(__file__).with_name("build_kernels.py")))
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            script["build"](script["PACKAGE"] / script["LIBRARY"])
        elif script["build"](library := Path(self._scratch.name, script["LIBRARY"])):
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data["force_include"][str(library)] = f"otbnsim/{library.name}"
            build_data |= {"pure_python": False, "tag": f"py3-none-{platform}"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
