// How resources get their bindings, and varyings their locations. A front end hands this to `passes::place_interface`
// together with a module that has only what the source stated.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "grammar/grammar.h"
#include "ir/interface.h"

namespace sheen::ir {

/// Whose rules are followed.
enum class Convention : uint8_t {
    Dxc,       ///< Those of `dxc -spirv`.
    Glslang,   ///< Those of glslang, and so of glslc.
    Direct3D,  ///< Every resource is first given a register as Direct3D's compilers give one. The rest is as for `Dxc`.
};

struct Binding {
    uint32_t set = 0;
    uint32_t number = 0;

    friend bool operator==(const Binding&, const Binding&) = default;
};

struct RegisterShift {
    char kind;
    std::optional<uint32_t> space;  ///< None for all.
    uint32_t amount;

    friend bool operator==(const RegisterShift&, const RegisterShift&) = default;
};

struct RegisterBinding {
    Register source;
    uint32_t space;
    Binding binding;

    friend bool operator==(const RegisterBinding&, const RegisterBinding&) = default;
};

struct Placement {
    Convention convention = Convention::Dxc;

    // Bindings.
    uint32_t default_space = 0;
    std::vector<RegisterShift> shifts;  ///< The last that applies counts.
    std::vector<RegisterBinding> registers;
    std::optional<Binding> globals;
    std::optional<Binding> resource_heap;
    std::optional<Binding> sampler_heap;
    std::optional<Binding> counter_heap;
    bool binds_each_element = false;  ///< An array takes as many bindings as it has elements.

    bool shifts_automatic_bindings = false;               ///< For `Dxc`: those of resources without a register.
    std::array<uint32_t, descriptor_kind_count> bases{};  ///< For `Glslang`: added to each binding, by its kind.
    bool leaves_unused_at_zero = false;                   ///< For `Glslang`: otherwise they come last.
    uint32_t first_writable_register = 0;                 ///< For `Direct3D`.

    // Locations.
    bool orders_locations_by_name = false;
    bool packs_locations = false;  ///< Small varyings share a location.

    /// Whether these may share locations. Those that face the application never do.
    bool packs(spv::ExecutionModel model, bool are_outputs) const {
        const bool face_application =
            model == (are_outputs ? spv::ExecutionModel::Fragment : spv::ExecutionModel::Vertex);
        return packs_locations && !orders_locations_by_name && !face_application;
    }

    friend bool operator==(const Placement&, const Placement&) = default;
};

}  // namespace sheen::ir
