#!/usr/bin/env python3
"""Writes cmake/generated/start_up.ld, which puts what a small compile uses together in the program.

The kernel maps a program's pages sixteen at a time, so scattered code costs a small compile more than running it does.
This traces the release build on the shaders in examples/, and lists the sections that they touch: first those that
every language needs, then each language's own. A stale list is harmless, but slower. It needs valgrind.
"""
from __future__ import annotations

import argparse
import bisect
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The linker's output sections whose contents are put in order, and before which the ordered part goes. The code that
# is used comes after the rest, and so lies next to the constants.
ORDERED = {".text": ".fini", ".rodata": ".rodata", ".data.rel.ro": ".data.rel.ro", ".data": ".data", ".bss": ".bss"}
LARGE = 64 * 1024

# The shaders, by language. What the first language writes is the input of the last.
GLSL = ["lit.vert", "lit.frag", "histogram.comp"]
HLSL = [("sprites.hlsl", "vs_6_0", "place"), ("sprites.hlsl", "ps_6_0", "shade"), ("blur.hlsl", "cs_5_0", "main")]


@dataclass(frozen=True, order=True)
class Section:
    start: int
    size: int
    output: str
    pattern: str


def pattern_for(name: str, file: str) -> str:
    """A section with a symbol in its name is found by that. The others are found by their file."""
    if "._Z" in name:
        return f"*({name})"
    pattern = f"*{re.split('[/(]', file.rstrip(')'))[-1]}({name})"
    # The C library picks a version of each string function by the processor, and valgrind's lacks AVX-512.
    return f"{pattern} {re.sub('avx2?', 'evex', pattern)}" if "avx" in pattern else pattern


def sections_in(link_map: str) -> list[Section]:
    sections, output = [], ""
    rows = re.finditer(r"(?m)^(\.\S+)|^ (\.\S+)\s+0x(\w+)\s+0x(\w+) (.+)$", link_map.partition("memory map")[2])
    for heading, name, start, size, file in (row.groups() for row in rows):
        if heading:
            output = heading.removesuffix(".start_up")
        elif output in ORDERED and int(size, 16) > 0:
            # The C library writes to its tables of this kind, so they go with the variables.
            home = ".data" if name == ".data.rel.ro" else output
            sections.append(Section(int(start, 16), int(size, 16), home, pattern_for(name, file)))
    return sorted(sections)


def sections_touched(command: list[str], sections: list[Section]) -> set[Section]:
    with tempfile.NamedTemporaryFile("r") as log:
        subprocess.run(["valgrind", "--tool=lackey", "--trace-mem=yes", f"--log-file={log.name}", *command],
                       cwd=ROOT / "examples", check=True)
        trace = log.read()
    starts = [section.start for section in sections]
    touched = set()
    for address in (int(digits, 16) for digits in set(re.findall(r" (\w+),\d+\n", trace))):
        section = sections[bisect.bisect_right(starts, address) - 1]
        if section.start <= address < section.start + section.size:
            touched.add(section)
    return touched


def commands_by_language(sheen: str, scratch: Path) -> dict[str, list[list[str]]]:
    output = str(scratch / "out.spv")
    for name in GLSL:
        subprocess.run([sheen, name, "-o", scratch / f"{name}.spv"], cwd=ROOT / "examples", check=True)
    return {
        "GLSL": [[sheen, "-O", "--target-env=vulkan1.2", f"-fshader-stage={name[-4:]}", "-DNDEBUG", "-I.", name,
                  "-o", output] for name in GLSL],
        "HLSL": [[sheen, "dxc", "-spirv", "-fspv-target-env=vulkan1.1", "-T", profile, "-E", entry, name,
                  "-Fo", output] for name, profile, entry in HLSL],
        "SPIR-V": [[sheen, "opt", "-O", str(scratch / f"{name}.spv"), "-o", output] for name in GLSL],
    }


def script_for(users: dict[Section, list[str]]) -> str:
    lines = ["/* Written by tools/order_start_up.py. */"]
    for output, successor in ORDERED.items():
        groups = defaultdict(set)
        for section, languages in users.items():
            if section.output == output:
                groups[", ".join(languages) if section.size < LARGE else "large"].add(section.pattern)

        lines.append(f"SECTIONS {{ {output}.start_up : {{")
        for title in sorted(groups, key=lambda title: (-title.count(","), title)):
            lines += [f"/* {title} */", *sorted(groups[title])]
        lines.append(f"}} }} INSERT BEFORE {successor};")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build", help="a release build")
    build = parser.parse_args().build.resolve()

    sections = sections_in((build / "sheen.map").read_text())
    users = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for language, commands in commands_by_language(str(build / "sheen"), Path(scratch)).items():
            for section in set().union(*(sections_touched(command, sections) for command in commands)):
                users[section].append(language)

    (ROOT / "cmake/generated/start_up.ld").write_text(script_for(users))
    print(f"{len(users)} sections, of {sum(section.size for section in users) // 1024} KiB")


if __name__ == "__main__":
    main()
