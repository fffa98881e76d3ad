// One entry point on its way to text, with what the lowerings and the writer both need to know of it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "back/text/options.h"
#include "ir/reflection.h"
#include "passes/lower/exits.h"
#include "support/diagnostics.h"

namespace sheen::text {

using ir::Op;
using ir::Scalar;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;
using Stage = spv::ExecutionModel;
using Storage = spv::StorageClass;

/// How a member must be declared, beyond its type.
struct MemberNote {
    bool is_packed = false;      ///< MSL: its vectors are aligned as scalars.
    bool is_padding = false;     ///< No code names it.
    bool is_atomic = false;      ///< WGSL: its scalars are atomic.
    bool states_offset = false;  ///< GLSL: it lies further on than the rules would put it.
    bool is_row_major = false;   ///< GLSL: so are all the matrices in it.
    uint32_t size = 0;           ///< WGSL: the room that it takes, if that is more than it needs.
};

/// What the code does with a global variable.
enum class Usage : uint8_t { Named, Read, Written, Sampled, Compared, Atomic, Volatile, NonUniform, Interpolated };

/// Pointers to the resources behind the handle of an image. They are one pointer for a combined texture and sampler.
struct Handles {
    ValueId image;
    ValueId sampler;
};

struct Interpolation {
    bool is_flat = false;  ///< Then the other two do not apply.
    bool is_linear = false;
    std::string_view place;  ///< `centroid` or `sample`, as both MSL and WGSL spell them. Empty for the centre.
};

class Shader {
public:
    Shader(ir::Module& subject, const Options& chosen, Diagnostics& reports)
        : module(subject), options(chosen), diagnostics(reports) {}

    ir::Module& module;
    const Options& options;
    Diagnostics& diagnostics;

    // What the lowerings leave for the writer.
    std::map<std::pair<TypeId, uint32_t>, MemberNote> member_notes;
    SideTable<ValueId, bool> holds_atomics;  ///< For a variable that is a scalar, or arrays of them.
    SideTable<ValueId, bool> is_std430;
    SideTable<ValueId, Flags<Usage, uint16_t>> usage;
    std::set<std::pair<ValueId, ValueId>> compared_pairs;  ///< Of a texture and a sampler.
    passes::ContinueBlocks continue_blocks;

    bool is(Language language) const { return options.dialect.language == language; }
    bool is_gl() const { return is(Language::Glsl) || is(Language::Essl); }
    uint32_t version() const { return options.dialect.version; }

    /// Whether it is GLSL or ESSL of at least that version.
    bool is_gl_from(uint32_t desktop, uint32_t embedded) const {
        return is_gl() && version() >= (is(Language::Glsl) ? desktop : embedded);
    }

    /// Whether stages find each other's varyings by names that are made from their locations.
    bool names_varyings_by_location() const {
        return options.names_varyings_by_location.value_or(false) && !is_gl_from(410, 310);
    }

    /// Metal's matrices have no constructor for the memory of a threadgroup.
    bool can_share_matrices() const { return !is(Language::Msl); }

    /// Whether a variable of that storage is declared as a uniform block.
    bool is_uniform_block(Storage storage) const {
        const bool binds_push_constants = is(Language::Wgsl) && options.push_constant_slot;
        return storage == Storage::Uniform || (storage == Storage::PushConstant && binds_push_constants);
    }

    SlotOrder slot_order() const {
        return options.slot_order.value_or(options.has_argument_buffers ? SlotOrder::Packed : SlotOrder::Bindings);
    }

    ir::EntryPoint& entry() const { return module.entry_points[0]; }
    Stage stage() const { return entry().model; }
    const ir::ExecutionMode* mode(spv::ExecutionMode kind) const;

    /// Refuses each mode that is not one of these, and that no language needs to know of.
    void check_modes(std::span<const spv::ExecutionMode> known);

    /// Constants or specialization constants.
    std::array<ValueId, 3> workgroup_size() const;

    /// Reports, once for each `what`, something that this target cannot be given.
    void refuse(SourceLoc loc, std::string_view what);

    Storage storage_of(ValueId pointer) const { return module.type_of(pointer).storage; }
    TypeId pointee_of(ValueId pointer) const { return module.type_of(pointer).element; }
    bool has(ValueId value, spv::Decoration kind) const;
    std::optional<uint32_t> word_of(ValueId value, spv::Decoration kind) const;
    Interpolation interpolation_of(ValueId varying) const;
    std::optional<spv::BuiltIn> built_in_of(ValueId variable) const;
    bool is_handle(TypeId type) const;

    /// Whether it is a pointer into a buffer that is a number too. Only MSL has those.
    bool is_address(TypeId type) const {
        return module[type].kind == TypeKind::Pointer && module[type].storage == Storage::PhysicalStorageBuffer &&
               is(Language::Msl);
    }

    /// Whether it is a pointer that stands for a place, and is no value in the text.
    bool is_reference(TypeId type) const { return module[type].kind == TypeKind::Pointer && !is_address(type); }

    bool is_used(ValueId global) const { return usage.get(global).has(Usage::Named); }
    MemberNote note_of(TypeId type, uint32_t member) const;

    /// The innermost member of a struct that a pointer lies in; none if there is none.
    std::optional<std::pair<TypeId, uint32_t>> member_behind(ValueId pointer) const;

    /// The image is none unless the handle comes straight from variables.
    Handles handles_of(ValueId handle) const;

    /// The constant that a specialization expression is when nothing is specialized; none if it has no value.
    ValueId default_of(ValueId value);

    /// By the defaults of specialization constants. It is 0 for a run-time array.
    uint32_t length_of(TypeId array);

    /// Fills in `usage` and `compared_pairs`.
    void find_usage();

private:
    void note_texture_access(ValueId inst);

    std::set<std::string, std::less<>> refused_;
    SideTable<ValueId, ValueId> defaults_;
};

/// The bytes between the parts of an array, a matrix or a vector that lies in `member`.
uint32_t stride_within(const ir::Module& module, TypeId type, const ir::Member& member);

/// The name that SPIR-V gives to an enumerant.
template <typename Enum>
std::string_view spirv_name_of(Enum value) {
    const spv::Enumerant* found = spv::find(value);
    return found != nullptr ? found->name : "unknown";
}

}  // namespace sheen::text
