#!/usr/bin/env python3
"""Writes src/grammar/generated/ from the Khronos JSON grammar of SPIR-V.

GRAMMAR is the folder include/spirv/unified1 of SPIRV-Headers, version 1.4.350 or later.
"""

import argparse
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

OUTPUT = Path(__file__).resolve().parent.parent / "src/grammar/generated"
QUANTIFIERS = {None: "One", "?": "Optional", "*": "Any"}
NEVER_CORE = 0xFF

# The extended instruction sets whose instructions have names: the name of each one's enumeration, and of the set.
INSTRUCTION_SETS = {
    "GlslStd450": "GLSL.std.450",
    "DebugInfo": "NonSemantic.Shader.DebugInfo.100",
    "AmdBallot": "SPV_AMD_shader_ballot",
    "AmdExplicitVertexParameter": "SPV_AMD_shader_explicit_vertex_parameter",
    "AmdGcn": "SPV_AMD_gcn_shader",
    "AmdTrinaryMinMax": "SPV_AMD_shader_trinary_minmax",
}


@dataclass
class Pool:
    """Short lists laid end to end, each stored once."""

    items: list[str] = field(default_factory=list)
    starts: dict[tuple[str, ...], int] = field(default_factory=dict)

    def slice_of(self, items: Iterable[str]) -> str:
        key = tuple(items)
        if not key:
            return "{}"
        if key not in self.starts:
            self.starts[key] = len(self.items)
            self.items += key
        return f"{{{self.starts[key]}, {len(key)}}}"


def as_kind(name: str, instructions: list[Json]) -> Json:
    """Describes a list of instructions as an enumeration whose parameters are their operands."""
    enumerants = [
        {**row, "enumerant": row["opname"].removeprefix("Op"), "value": row["opcode"],
         "parameters": row.get("operands", []), "aliases": [alias[2:] for alias in row.get("aliases", [])]}
        for row in instructions
    ]
    return {"kind": name, "category": "ValueEnum", "enumerants": enumerants}


def instruction_set(folder: Path, kind: str, name: str) -> Json:
    """Only GLSL's operands are kept: the other sets describe theirs in terms of their own, and all are ids."""
    path = folder / f"extinst.{name.lower().replace('_', '-')}.grammar.json"
    rows = json.loads(path.read_text(encoding="utf-8"))["instructions"]
    return as_kind(kind, rows if kind == "GlslStd450" else [{**row, "operands": []} for row in rows])


def value_of(enumerant: Json) -> int:
    return int(str(enumerant["value"]), 0)


def enumerants_of(kind: Json) -> list[Json]:
    return sorted(kind.get("enumerants", []), key=value_of)


def identifier(kind: Json, enumerant: Json) -> str:
    name: str = enumerant["enumerant"]
    return name if name[0].isalpha() else kind["kind"] + name


def minor_version(enumerant: Json) -> int:
    version = enumerant.get("version", "1.0")
    return NEVER_CORE if version == "None" else int(version.split(".")[1])


def listing(opening: str, rows: Iterable[str]) -> str:
    return opening + " {\n" + "".join(f"    {row},\n" for row in rows) + "};\n\n"


def enums_header(kinds: list[Json]) -> str:
    text = "#pragma once\n\n#include <cstdint>\n\nnamespace sheen::spv {\n\n"
    text += listing("enum class Kind : uint8_t", (kind["kind"] for kind in kinds))
    for kind in filter(enumerants_of, kinds):
        rows = (f"{identifier(kind, row)} = {value_of(row)}" for row in enumerants_of(kind))
        text += listing(f"enum class {kind['kind']} : uint32_t", rows)
        text += f"constexpr Kind kind_of({kind['kind']}) {{ return Kind::{kind['kind']}; }}\n\n"
    return text + "}  // namespace sheen::spv\n"


def tables(kinds: list[Json]) -> str:
    capabilities, extensions, operands = Pool(), Pool(), Pool()
    capability_kind = next(kind for kind in kinds if kind["kind"] == "Capability")
    main_name = {name: row["enumerant"] for row in capability_kind["enumerants"]
                 for name in [row["enumerant"], *row.get("aliases", [])]}

    kind_rows: list[str] = []
    rows: list[str] = []
    for kind in kinds:
        members = enumerants_of(kind)
        kind_rows.append(f'{{"{kind["kind"]}", Category::{kind["category"]}, {{{len(rows)}, {len(members)}}}}}')
        for row in members:
            slices = [
                capabilities.slice_of(f"Capability::{main_name[name]}" for name in row.get("capabilities", [])),
                extensions.slice_of(f'"{name}"' for name in row.get("extensions", [])),
                operands.slice_of(f"{{Kind::{operand['kind']}, Quantifier::{QUANTIFIERS[operand.get('quantifier')]}}}"
                                  for operand in row.get("parameters", [])),
            ]
            rows.append(f'{{"{row["enumerant"]}", {value_of(row)}, {minor_version(row)}, {", ".join(slices)}}}')

    aliases = (f'{{"{alias}", Kind::{kind["kind"]}, {value_of(row)}}}'
               for kind in kinds for row in enumerants_of(kind) for alias in row.get("aliases", []))
    sets = (f'{{"{name}", Kind::{kind}}}' for kind, name in INSTRUCTION_SETS.items())

    return (listing("constexpr KindInfo kind_rows[] =", kind_rows)
            + listing("constexpr Enumerant enumerant_rows[] =", rows)
            + listing("constexpr Alias alias_rows[] =", aliases)
            + listing("constexpr InstructionSet instruction_set_rows[] =", sets)
            + listing("constexpr Capability capability_pool[] =", capabilities.items)
            + listing("constexpr std::string_view extension_pool[] =", extensions.items)
            + listing("constexpr Operand operand_pool[] =", operands.items)).rstrip() + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, metavar="GRAMMAR")
    folder: Path = parser.parse_args().grammar

    core = json.loads((folder / "spirv.core.grammar.json").read_text(encoding="utf-8"))
    sets = [instruction_set(folder, kind, name) for kind, name in INSTRUCTION_SETS.items()]
    kinds = [as_kind("Op", core["instructions"]), *sets, *core["operand_kinds"]]

    version = f"{core['major_version']}.{core['minor_version']} revision {core['revision']}"
    notice = [f"Generated by tools/generate_grammar.py from the grammar of SPIR-V {version}. Do not edit.",
              "", *core["copyright"], "", "clang-format off"]
    heading = "".join(f"// {line}".rstrip() + "\n" for line in notice)
    (OUTPUT / "enums.h").write_text(heading + enums_header(kinds), encoding="utf-8")
    (OUTPUT / "tables.inc").write_text(heading + tables(kinds), encoding="utf-8")


if __name__ == "__main__":
    main()
