#!/usr/bin/env python3
"""Writes a folder of seeds for each fuzzer, from the project's tests and examples. Needs spirv-as and spirv-dis."""
from __future__ import annotations

import argparse
import hashlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from harness.test_file import InputFile, parse  # noqa: E402

# In the order of front::Stage.
STAGES = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall".split()
PROFILES = "vs hs ds gs ps cs as ms lib".split()
SCRIPT_STAGES = {"vertex": "vert", "geometry": "geom", "fragment": "frag", "pixel": "frag", "compute": "comp"}

# The bits of the second byte, as in source.cpp, by the flags that set them.
SETTINGS = {"vulkan1.1": 1, "vulkan1.2": 2, "vulkan1.3": 3, "vulkan1.4": 3, "spv1.4": 2, " -R": 8, "sheen check": 8,
            "=opengl": 16, "-HV 2018": 8, "16bit-types": 16, "-x hlsl": 32}
SHOW = '\n#extension GL_EXT_debug_printf : require\n#define show(...) debugPrintfEXT("", __VA_ARGS__)\n'

Seed = tuple[str, bytes]  # the fuzzer's name, and its input


@dataclass
class Sample:
    suffix: str
    text: str
    command: str = ""  # one that uses it
    includes: str = ""


def includes_of(text: str, files: dict[str, str]) -> str:
    return "".join(f"--- {name}\n{other}" for name, other in files.items() if other != text and "#include" in text)


def samples_in_table(table: str) -> Iterator[Sample]:
    """Each line is a profile and HLSL; or a suffix, a list of extensions and GLSL."""
    for line in table.splitlines():
        kind, source = line.split(" ", 1)
        if kind in STAGES:
            names, source = source.split(" ", 1)
            extensions = "".join(f"#extension GL_{name} : require\n" for name in names.split(",") if name != "-")
            yield Sample(kind, f"#version 460\n{extensions}{source}\n", "--target-env=vulkan1.2")
        else:
            yield Sample("hlsl", source, f"-T {kind} vulkan1.2")


def samples_in_test(path: Path) -> Iterator[Sample]:
    for case in parse(path.read_text(encoding="utf-8").split("\n")):
        files: dict[str, str] = {}
        for step in case.steps:
            if isinstance(step, InputFile):
                files[step.name] = step.text
                continue
            if "cases" in files:
                yield from samples_in_table(files["cases"])
                continue
            for name, text in files.items():
                if name in step.text or not any(other in step.text for other in files):
                    shown = text.replace("\n", SHOW, 1) if step.text.startswith("values") else text
                    yield Sample(PurePath(name).suffix[1:], shown, step.text, includes_of(text, files))


def samples_in_script(text: str) -> Iterator[Sample]:
    yield Sample("shader_test", text)
    for stage, body in re.findall(r"(?ms)^\[(\w+) shader[^\n]*\]\n(.*?)(?=^\[[a-z][^\n(]*\]$|\Z)", text):
        if stage in SCRIPT_STAGES and "[require]\nGLSL" not in text and re.search(r"SV_|sv_|float4", body):
            yield Sample("hlsl", body, f"-T {PROFILES[STAGES.index(SCRIPT_STAGES[stage])]}_")
        elif stage in SCRIPT_STAGES:
            yield Sample(SCRIPT_STAGES[stage], body, " -R")


def samples() -> Iterator[Sample]:
    for path in sorted(ROOT.glob("tests/**/*.test")):
        yield from samples_in_test(path)
    for path in sorted(ROOT.glob("tests/**/*.shader_test")):
        yield from samples_in_script(path.read_text(encoding="utf-8"))
    headers = {str(path.relative_to(ROOT / "examples")): path.read_text() for path in ROOT.glob("examples/include/*")}
    for path in sorted(ROOT.glob("examples/*.*")):
        yield Sample(path.suffix[1:], path.read_text(), includes=includes_of(path.read_text(), headers))


def output_of(command: list[str], name: str, contents: bytes, output_flag: str = "-o") -> bytes:
    """What the command writes for that file: nothing if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(contents)
        run = subprocess.run([*command, name, output_flag, "-"], cwd=folder, capture_output=True)
        return b"" if run.returncode else run.stdout


def seeds_of_module(module: bytes) -> Iterator[Seed]:
    if module:
        yield "spirv", module
        yield "assembly", output_of(["spirv-dis", "--no-indent", "--no-header"], "a.spv", module)


def seeds_of_source(language: str, stage: int, sample: Sample) -> Iterator[Seed]:
    settings = 0
    for flag, bits in SETTINGS.items():
        settings |= bits if flag in sample.command else 0
    source = bytes([0x40 | stage, 0x40 | settings]) + (sample.text + sample.includes).encode()
    yield language, source
    yield f"{language}-targets", source
    if re.search(r"#\s*(define|if|include|line|pragma)", sample.text):
        yield "preprocessor", source


def seeds_of_containers(sheen: str, stage: str, source: bytes) -> Iterator[Seed]:
    for command in (["fxc", "-T", f"{stage}_5_0"], ["dxc", "--target=dxil-6.6", "-T", f"{stage}_6_6"]):
        if container := output_of([sheen, *command], "a.hlsl", source, "-Fo"):
            yield "container", container


def seeds_of(sample: Sample, sheen: str) -> Iterator[Seed]:
    contents = sample.text.encode()
    compile_it = [sheen, *re.findall(r"--target-env=vulkan[\d.]+|-R\b", sample.command)]
    if sample.suffix == "shader_test":
        yield "script", contents
    elif sample.suffix == "spvasm":
        yield "assembly", contents
        yield from seeds_of_module(output_of(["spirv-as", "--target-env", "spv1.3"], "a.spvasm", contents))
    elif sample.suffix == "ir":
        yield "ir", contents
        yield from seeds_of_module(output_of(compile_it, "a.ir", contents))
    elif sample.suffix == "hlsl":
        profile = re.search(rf"\b({'|'.join(PROFILES)})_", sample.command)
        if entry := re.search(r"-E (\w+)", sample.command):
            sample.text = re.sub(rf"\b{entry[1]}\b", "main", sample.text)
        stage = profile[1] if profile else "ps"
        yield from seeds_of_source("hlsl", PROFILES.index(stage), sample)
        yield from seeds_of_containers(sheen, stage, sample.text.encode())
    else:
        suffix = sample.suffix if sample.suffix in STAGES else "frag"
        yield from seeds_of_source("glsl", STAGES.index(suffix), sample)
        if module := output_of(compile_it, f"a.{suffix}", contents):
            yield from seeds_of_module(module)
            yield "spirv", output_of([*compile_it, "-O"], f"a.{suffix}", contents)
            yield "ir", output_of([*compile_it, "--emit=ir"], f"a.{suffix}", contents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheen", type=Path, help="the program that turns shaders into SPIR-V and IR")
    parser.add_argument("folder", type=Path, help="gets a folder for each fuzzer")
    options = parser.parse_args()

    seen = set()
    flags = [*SETTINGS, *(f"{profile}_" for profile in PROFILES)]
    for sample in samples():
        key = (sample.suffix, sample.text, *(flag in sample.command for flag in flags))
        if key in seen:
            continue
        seen.add(key)
        for fuzzer, seed in seeds_of(sample, str(options.sheen.resolve())):
            (options.folder / fuzzer).mkdir(parents=True, exist_ok=True)
            (options.folder / fuzzer / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
