// Resources, and the blocks that hold uniforms.
//
// A value of a resource type is a handle: the number of a global, and an index into it if it is an array. Handles are
// plain data, so variables, structs, parameters and results need no code of their own. Where a handle is used and its
// number is known, it gives the global itself. Otherwise it indexes a pool: see ir/resource_pools.h.
#pragma once

#include "front/hlsl/unit.h"

namespace sheen::hlsl {

front::Packing packing_for(Layout layout, spv::StorageClass storage);

// Declaring.

/// Gives a global that is not static its place: numbers in `block`, and each resource in a global of its own.
Entity declare_uniform(Unit& unit, UniformBlock& block, const Declarator& declarator);

Expr* declare_uniform_parameter(Unit& unit, const Declarator& declarator);

/// Lays out a block that has all its members.
void finish_block(Unit& unit, UniformBlock& block, bool is_implicit);

/// Makes the pools' globals known, once the program has been lowered.
void describe_pools(Unit& unit);

// Using.

/// The image, sampler or block that a handle stands for.
Expr* place_of_resource(Unit& unit, Expr* handle);

/// The `int` that counts the elements of a structured buffer.
Expr* place_of_counter(Unit& unit, Expr* handle);

/// The texture that a sampler of Direct3D 9 implies.
Expr* texture_of_sampler(Unit& unit, Expr* sampler, spv::Dim dim);

/// Evaluates a handle now, without hiding its number.
Expr* stable_handle(Unit& unit, Steps& steps, Expr* handle);

Expr* subscript_range(Unit& unit, Expr* range, Expr* index);
Expr* resource_from_heap(Unit& unit, Expr* entry, const Type* type);

// These give an ordinary array or struct.
Expr* read_range(Unit& unit, Expr* range);
Expr* read_constant_buffer(Unit& unit, Expr* buffer);

/// The value of `type` that a member of a constant buffer holds. Direct3D gives a register to each row or column of
/// every matrix, so one that is no matrix in SPIR-V is stored as an array.
Expr* from_stored(Unit& unit, Expr* stored, const Type* type, bool row_major);

/// The scalar of the texels that the device gives for a texture whose elements have type `element`.
Base texel_base(const Unit& unit, const Type* element);

/// Whether each component of 64 bits takes two channels of 32, as in Direct3D.
bool has_split_texels(const Unit& unit, const Type* element);

/// Reports a block that is too large, and stated offsets that overlap or are not aligned.
void check_layout(Unit& unit, const front::Record& block, SourceLoc loc);

}  // namespace sheen::hlsl
