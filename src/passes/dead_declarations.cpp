// Removes the functions, global variables and specialization constants that nothing refers to.
//
// A reference is an operand of live code, of an execution mode or of a decoration, or part of a type that one of those
// has, such as an array's length. Outputs stay though nothing writes them, because the next stage may declare them as
// its inputs. The options can keep bindings, inputs and specialization constants too. Types and constants need no pass:
// the writer declares only those that it meets.
//
// It costs one walk, and a step for each live declaration and type.

#include "ir/walk.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

class References {
public:
    explicit References(const Module& module)
        : module_(module), values_(module.value_count()), types_(module.types.size()) {}

    bool has(ValueId value) const { return values_.get(value); }

    /// Values inside functions are not followed: the walk comes to each of them anyway.
    void add(ValueId value) {
        if (!module_[value].parent && value && !std::exchange(values_[value], true)) {
            pending_values_.push_back(value);
        }
    }

    void add(std::span<const ValueId> values) {
        for (const ValueId value : values) {
            add(module_.resolve(value));
        }
    }

    void follow() {
        while (!pending_values_.empty() || !pending_types_.empty()) {
            if (!pending_values_.empty()) {
                follow_declaration(take(pending_values_));
            } else {
                follow_type(take(pending_types_));
            }
        }
    }

private:
    template <typename IdType>
    static IdType take(SmallVector<IdType, 32>& pending) {
        const IdType last = pending.back();
        pending.pop_back();
        return last;
    }

    void add(TypeId type) {
        if (type && !std::exchange(types_[type], true)) {
            pending_types_.push_back(type);
        }
    }

    void add(std::span<const Decoration> decorations) {
        for (const Decoration& decoration : decorations) {
            add(decoration.operands);
        }
    }

    void follow_value(ValueId value) {
        add(module_[value].type);
        for (const ValueId operand : module_.operands(value)) {
            add(operand);
        }
        add(module_.decorations_of(value));
        if (module_[value].is(Trait::HasRegions)) {
            for (const RegionId region : module_.regions(value)) {
                for (const ValueId parameter : module_[region].parameters) {
                    follow_value(parameter);
                }
            }
        }
    }

    void follow_declaration(ValueId value) {
        follow_value(value);
        if (module_[value].op == Op::Function) {
            walk(module_, module_.body(value), [&](ValueId inst) { follow_value(inst); });
        } else if (module_[value].op == Op::TypeName) {
            add(module_.type_named_by(value));
        }
    }

    void follow_type(TypeId type) {
        const Type& shape = module_[type];
        add(shape.element);
        add(shape.length);
        add(shape.specialized_stride);
        add(shape.operands);
        add(shape.decorations);
        if (shape.kind == TypeKind::Struct) {
            for (const Member& member : module_.types.definition(type).members) {
                add(member.type);
                add(member.decorations);
            }
        }
    }

    const Module& module_;
    SideTable<ValueId, bool> values_;
    SideTable<TypeId, bool> types_;
    SmallVector<ValueId, 32> pending_values_;
    SmallVector<TypeId, 32> pending_types_;
};

bool stays_unused(const Module& module, ValueId global, const Options& options) {
    if (module[global].op == Op::SpecConstant) {
        return options.preserve_spec_constants;
    }
    const spv::StorageClass storage = module.type_of(global).storage;
    const Resource* resource = module.resource_of(global);
    return storage == spv::StorageClass::Output ||
           (options.preserve_interface && storage == spv::StorageClass::Input) ||
           (options.preserve_bindings && resource != nullptr && resource->binding);
}

}  // namespace

void remove_dead_declarations(Module& module, const Options& options) {
    References references(module);
    if (module.entry_points.empty()) {
        references.add(module.functions);
    }
    for (const EntryPoint& entry_point : module.entry_points) {
        references.add(entry_point.function);
        for (const ExecutionMode& mode : entry_point.modes) {
            references.add(mode.operands);
        }
    }
    for (const ValueId global : module.globals) {
        if (stays_unused(module, global, options)) {
            references.add(global);
        }
    }
    references.follow();

    const auto is_dead = [&](ValueId value) { return !references.has(value); };
    std::erase_if(module.functions, is_dead);
    std::erase_if(module.globals, is_dead);
    forget_removed_resources(module);
    for (EntryPoint& entry_point : module.entry_points) {
        std::erase_if(entry_point.interface, is_dead);
    }
}

}  // namespace sheen::passes
