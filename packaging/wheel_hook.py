"""Hatchling's build hook: runs make, and puts the library and the program into the wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("make") or self._make("check-packages") != 0:
            packages = subprocess.check_output(["bash", ".ci/deps", "--list"], cwd=self.root)
            sys.exit(
                "error: building libfdtd needs a C compiler, make and some libraries. On Debian or "
                f"Ubuntu:\n\n    sudo apt install {packages.decode()}"
            )
        if self._make("python-lib" if version == "editable" else "wheel-lib") != 0:
            sys.exit("error: make could not build libfdtd; its messages are above")
        if version != "editable":
            folder = Path(self.root, os.environ.get("BUILD", "build"), "wheel", "lib")
            build_data["force_include"][str(folder)] = "libfdtd/lib"
        platform = sysconfig.get_platform().replace("-", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def _make(self, goal: str) -> int:
        return subprocess.call(["make", "--no-print-directory", goal], cwd=self.root)
