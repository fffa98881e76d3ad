// Questions about single values and types that several passes ask.
#pragma once

#include "ir/module.h"
#include "passes/pipeline.h"

namespace sheen::passes {

/// What a type is made of, as far as it restricts a pass.
class TypeContents {
public:
    explicit TypeContents(const ir::Module& module) : module_(module) {}

    /// Whether it holds a scalar of `Module::storage_only`, so that no new operation or constant may have this type.
    bool is_storage_only(ir::TypeId type) { return may_be_storage_only() && of(type).has(Content::StorageOnly); }

    /// Whether any type is. Nearly every module has such scalars in principle, and names none of them.
    bool may_be_storage_only() const { return module_.storage_only.has(module_.types.scalars()); }

    /// Whether a result, parameter or select may have this type. Handles and logical pointers may not.
    bool can_merge(ir::TypeId type) { return !of(type).has({Content::StorageOnly, Content::Handle}); }

private:
    enum class Content : uint8_t { Known, StorageOnly, Handle };
    using Contents = Flags<Content, uint8_t>;

    Contents of(ir::TypeId type);

    const ir::Module& module_;
    SideTable<ir::TypeId, Contents> contents_;
};

/// Gives `replacement` the `nonuniform` flag if `value` has it. What stands outside functions is always uniform.
void carry_non_uniform(ir::Module& module, ir::ValueId value, ir::ValueId replacement);

/// `ir::replace`, except that a `nonuniform` flag passes to the replacement.
void substitute(ir::Module& module, ir::ValueId value, ir::ValueId replacement);

/// Whether only exact rewrites of floats are allowed: by request, or because the module controls how floats behave.
bool has_strict_floats(const ir::Module& module, const Options& options);

/// Whether the module asks for a rounding or a treatment of denormals that `evaluate` does not have.
bool has_foreign_floats(const ir::Module& module);

/// How many scalars a numeric value holds; 0 for any other.
uint32_t component_count(const ir::Module& module, ir::ValueId value);

/// How many operands in the module's functions name each value.
SideTable<ir::ValueId, uint32_t> count_uses(const ir::Module& module);

}  // namespace sheen::passes
