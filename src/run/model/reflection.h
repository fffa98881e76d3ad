// What a module expects to be given, by name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace sheen::run {

enum class DescriptorKind : uint8_t {
    UniformBlock,
    StorageBlock,
    Sampler,
    Texture,
    SampledTexture,  ///< A texture with its sampler.
    StorageImage,
    Other,
};

/// A global variable with a binding.
struct Descriptor {
    ir::ValueId variable;
    DescriptorKind kind = DescriptorKind::Other;
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;  ///< The elements of all its levels of array; 0 if a length is not known.
    ir::TypeId type;     ///< Of one element: the block, the sampler or the image, even for a sampled texture.
};

std::vector<Descriptor> descriptors_of(const ir::Module& module);

/// A scalar or vector that takes a location: a whole input, or one column or element of it.
struct InputSlot {
    std::string_view name;  ///< Of the variable.
    uint32_t element = 0;   ///< Of an array; the last index runs fastest in an array of arrays.
    uint32_t column = 0;    ///< Of a matrix.
    uint32_t location = 0;
    uint32_t first_component = 0;
    ir::Scalar scalar = ir::Scalar::F32;
    uint32_t components = 1;

    uint32_t location_count() const { return ir::bit_width(scalar) == 64 && components > 2 ? 2 : 1; }
};

/// The inputs of a vertex shader, less the built-in ones.
std::vector<InputSlot> vertex_inputs_of(const ir::Module& module);

/// A value within a block that has an explicit layout.
struct Field {
    ir::TypeId type;
    uint32_t offset = 0;
    uint32_t matrix_stride = 0;
    bool row_major = false;
};

/// Follows a path such as `lights[2].colour` from a struct, or one such as `[2].colour` from an array.
std::optional<Field> find_field(const ir::Module& module, Field whole, std::string_view path);

/// One member, element, column or component.
Field part_of(const ir::Module& module, const Field& whole, uint32_t index);

/// The bytes from a field's start to the end of its last scalar. A run-time array counts as empty.
uint32_t size_of(const ir::Module& module, const Field& field);

}  // namespace sheen::run
