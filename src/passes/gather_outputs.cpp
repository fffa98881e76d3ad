// Builds an output in a local variable and stores it once, so that promotion can remove its partial writes and reads.
//
//     store (access @out, 0), %x            %v = variable
//     store (access @out, 1), %y            store (access %v, 0), %x
//     return                          =>    store (access %v, 1), %y
//                                           store @out, (load %v)
//                                           return
//
// In vertex, evaluation and fragment shaders nothing sees an output until the invocation returns. The pass takes a
// scalar or vector output, or such a member of an output block, if the entry point has one return, if each component is
// written somewhere, and if a single whole store is not all that happens to it already. Of the built-ins it takes only
// the position: whether the others are written can mean something. An output with an initialiser stays, since that is
// its value on any path that does not store to it.
//
// It is meant to follow inlining, and costs two walks.

#include <bit>

#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// An output variable, or one member of it.
struct Place {
    std::vector<ValueId> accesses;  ///< Its loads and stores.
    uint32_t lanes_written = 0;
};

struct Output {
    ValueId variable;
    bool is_block = false;
    std::vector<Place> places;  ///< Empty if the variable must be left alone.
};

bool may_gather(const Module& module, TypeId type, const Decorations& decorations) {
    const std::optional<uint32_t> built_in = module.decoration_word(decorations, spv::Decoration::BuiltIn);
    return module[type].is_scalar_or_vector() && !module.storage_only.has(module[type].scalar) &&
           (!built_in || built_in == spv::word(spv::BuiltIn::Position));
}

class Gatherer {
public:
    Gatherer(Module& module, ValueId function, const SideTable<ValueId, GlobalUse>& uses)
        : module_(module), body_(module.body(function)), outputs_(1) {
        for (const ValueId global : module.globals) {
            const bool has_initialiser = module[global].operand_count > 0;
            if (uses.get(global).function == function && !uses.get(global).uses.has(Use::Escapes) && !has_initialiser) {
                const TypeId type = module.type_of(global).element;
                const bool is_block = module[type].kind == TypeKind::Struct;
                positions_[global] = static_cast<uint32_t>(outputs_.size());
                outputs_.push_back({global, is_block, std::vector<Place>(is_block ? *module.part_count(type) : 1)});
            }
        }
    }

    void run() {
        walk(module_, body_, [&](ValueId inst) {
            const bool is_access = module_[inst].op == Op::Load || module_[inst].op == Op::Store;
            if (is_access && module_.type_of(module_.operand(inst, 0)).storage == spv::StorageClass::Output) {
                note(inst);
            }
        });
        for (const Output& output : outputs_) {
            for (uint32_t member = 0; member < output.places.size(); ++member) {
                gather(output, member);
            }
        }
    }

private:
    void note(ValueId inst) {
        const Address address = address_of(module_, module_.operand(inst, 0));
        Output& output = outputs_[positions_.get(address.root)];
        if (output.places.empty() || (output.is_block && address.indices.empty())) {
            output.places.clear();
            return;
        }

        Place& place = output.places[output.is_block ? module_[address.indices[0]].bits : 0];
        place.accesses.push_back(inst);
        if (module_[inst].op != Op::Store) {
            return;
        }
        if (address.indices.size() == (output.is_block ? 1 : 0)) {
            place.lanes_written = ~0U;
        } else if (const Inst& index = module_[address.indices.back()];
                   index.op == Op::Constant && index.bits < Types::max_components) {
            place.lanes_written |= 1U << index.bits;
        }
    }

    void gather(const Output& output, uint32_t member) {
        const Place& place = output.places[member];
        const TypeId whole = module_.type_of(output.variable).element;
        const TypeId type = output.is_block ? module_.types.part(whole, member) : whole;
        const Decorations& decorations = output.is_block ? module_.types.definition(whole).members[member].decorations
                                                         : module_.decorations_of(output.variable);
        if (place.accesses.size() < 2 || !may_gather(module_, type, decorations) ||
            static_cast<uint32_t>(std::countr_one(place.lanes_written)) < module_[type].count) {
            return;
        }

        Builder builder(module_, Cursor::start(body_));
        const ValueId local = builder.variable(type);
        for (const ValueId inst : place.accesses) {
            const Address address = address_of(module_, module_.operand(inst, 0));
            const Values rest = std::span(address.indices).subspan(output.is_block ? 1 : 0);
            builder.cursor = Cursor::before(inst);
            builder.loc = module_[inst].loc;
            module_.set_operand(inst, 0, rest.empty() ? local : builder.access(local, rest));
        }

        builder.cursor = Cursor::before(module_[body_].last);
        const ValueId value = builder.load(local);
        builder.store(output.is_block ? builder.access(output.variable, {module_.constant(Scalar::I32, member)})
                                      : output.variable,
                      value);
    }

    Module& module_;
    RegionId body_;
    std::vector<Output> outputs_;  ///< The first stands for all that are left alone.
    SideTable<ValueId, uint32_t> positions_;
};

}  // namespace

void gather_outputs(Module& module, const Options& /*options*/) {
    std::optional<SideTable<ValueId, GlobalUse>> uses;
    const auto is_accessed_often = [&](ValueId global) { return uses->get(global).loads_and_stores > 1; };
    for (const EntryPoint& entry_point : module.entry_points) {
        using enum spv::ExecutionModel;
        const spv::ExecutionModel model = entry_point.model;
        const std::span<const ValueId> returns = module.jumps_to(entry_point.function);
        const bool returns_at_end = returns.size() == 1 && returns[0] == module[module.body(entry_point.function)].last;
        if (!returns_at_end || (model != Vertex && model != TessellationEvaluation && model != Fragment)) {
            continue;
        }
        if (!uses) {
            uses = find_global_uses(module, spv::StorageClass::Output);
        }
        if (std::ranges::any_of(module.globals, is_accessed_often)) {
            Gatherer(module, entry_point.function, *uses).run();
        }
    }
}

}  // namespace sheen::passes
