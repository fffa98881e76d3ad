// What pointers lead to, and which accesses may be touched.
#pragma once

#include <optional>

#include "ir/module.h"

namespace sheen::passes {

/// A pointer as its root and the indices of every `access` on the way from there.
struct Address {
    ir::ValueId root;
    ir::ValueList indices;
};

Address address_of(const ir::Module& module, ir::ValueId pointer);

/// The part of a `composite` type that `index` selects, if it is a constant that is known to be in bounds.
std::optional<uint32_t> constant_index(const ir::Module& module, ir::TypeId composite, ir::ValueId index);

/// The path of an `extract`, as the indices of an `access`.
ir::ValueList indices_of_extract(ir::Module& module, ir::ValueId extract);

/// Whether a type is an interface block, or arrays of one.
bool is_block(const ir::Module& module, ir::TypeId type);

/// Whether the first index into what `pointer` points to selects a resource.
bool is_descriptor_array(const ir::Module& module, const ir::Type& pointer);

/// The indices of an `access` that select a resource, rather than data within one.
ir::Values resource_indices(const ir::Module& module, ir::ValueId access);

/// Whether a loop can only be waiting for another invocation: it carries nothing from one trip to the next, and reads
/// memory that others can write.
bool is_spin_wait(const ir::Module& module, ir::ValueId loop);

/// Whether memory of this class keeps its contents while a shader runs.
bool is_read_only(spv::StorageClass storage);

/// Whether a load or store must happen just as written: it is volatile or coherent, or takes part in synchronisation.
bool is_volatile(const ir::Module& module, ir::ValueId load_or_store);

/// How the module uses a global or local variable, through any chain of `access`.
enum class Use : uint8_t {
    Named,  ///< By anything at all.
    Loaded,
    Stored,
    Escapes,  ///< Anything else has its address, or an access to it is volatile.
};

using Uses = Flags<Use, uint8_t>;

/// What `user` does to the memory that its operand at `position` points to. An `access` does nothing itself.
Uses use_of_pointer(const ir::Module& module, ir::ValueId user, size_t position);

struct GlobalUse {
    Uses uses;
    ir::ValueId function;  ///< The one function that uses it; none if there are several.
    uint32_t loads_and_stores = 0;
};

/// How the module's code uses each global variable of one storage class.
SideTable<ir::ValueId, GlobalUse> find_global_uses(const ir::Module& module, spv::StorageClass storage);

}  // namespace sheen::passes
