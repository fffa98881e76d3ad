"""Puts the modules that a test emitted through spirv-val."""
from __future__ import annotations

import functools
import re
import struct
import subprocess

MAGIC = struct.pack("<I", 0x07230203)

# The Vulkan environments in order, each with the N of the newest SPIR-V 1.N that it takes.
VULKAN = {"vulkan1.0": 0, "vulkan1.1": 3, "vulkan1.1spv1.4": 4, "vulkan1.2": 5, "vulkan1.3": 6, "vulkan1.4": 6}
FIRST_WITH_VULKAN_1_4 = (2025, 1)


@functools.cache
def tools_version() -> tuple[int, ...]:
    banner = subprocess.run(["spirv-val", "--version"], capture_output=True, text=True, check=True).stdout
    version = re.search(r"(\d{4})\.(\d+)", banner)
    if not version:
        raise RuntimeError(f"cannot read spirv-val's version from {banner!r}")
    return int(version[1]), int(version[2])


def module_in(output: bytes) -> bytes:
    """The binary form of an output in any of -mfmt's formats."""
    if output.startswith((b"0x", b"{0x")):
        return b"".join(struct.pack("<I", int(word, 16)) for word in re.findall(rb"0x\w{8}", output))
    return output


def environment_for(requested: str, module: bytes) -> str:
    """The requested environment, or the next that takes the SPIR-V version that --target-spv asked for."""
    spirv_minor = module[5]
    if requested.startswith("opengl"):
        return "opengl4.5" if spirv_minor == 0 else f"spv1.{spirv_minor}"
    if requested == "vulkan1.4" and tools_version() < FIRST_WITH_VULKAN_1_4:
        return "vulkan1.3"
    names = list(VULKAN)
    first = names.index(requested) if requested in VULKAN else 0
    return next((name for name in names[first:] if VULKAN[name] >= spirv_minor), names[-1])


def find_fault(output: bytes, requested: str, flags: list[str]) -> str | None:
    module = module_in(output)
    if not module.startswith(MAGIC) or len(module) < 20:
        return "sheen's output is not SPIR-V"
    command = ["spirv-val", "--target-env", environment_for(requested, module), *flags, "-"]
    result = subprocess.run(command, input=module, capture_output=True)
    if result.returncode:
        return f"{' '.join(command)}\n{(result.stdout + result.stderr).decode(errors='replace')}"
    return None
