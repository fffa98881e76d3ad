#include "front/glsl/check/long_vectors.h"

#include <algorithm>

#include "front/glsl/check/constructors.h"
#include "front/glsl/type_names.h"

namespace sheen::glsl {
namespace {

/// An instruction can name no more components than this.
constexpr uint32_t max_components = 65532;

/// Between vectors of one length.
Expr* convert_whole(front::TreeBuilder& tree, Expr* vector, const Type* type) {
    Expr* converted = tree.convert(vector, type->scalar);
    if (tree.lowered_types.of(converted->type) != tree.lowered_types.of(type)) {
        return tree.operation(ir::Op::Bitcast, type, {converted});
    }
    // With a specialized length, SPIR-V has one type for both kinds.
    Expr* same = tree.sequence({converted});
    same->type = type;
    return same;
}

Expr* component_of(front::TreeBuilder& tree, Expr* value, uint32_t index) {
    const Type* type = value->type;
    return type->is(TypeKind::Matrix) ? tree.part(tree.part(value, index / type->rows()), index % type->rows())
                                      : tree.part(value, index);
}

}  // namespace

const Type* vector_of_length(Unit& unit, Scalar scalar, const Expr* length, bool is_cooperative) {
    const std::optional<int64_t> value = unit.tree.integer_value(length);
    const bool is_fixed = unit.tree.is_known(length);
    if (!value || (is_fixed ? *value < 1 || *value > max_components : ir::bit_width(length->type->scalar) != 32)) {
        return unit.refuse("the length of a vector must be an integer from 1 to {}", max_components)->type;
    }
    if (is_cooperative && scalar == Scalar::Bool) {
        return unit.refuse("a cooperative vector cannot hold bools")->type;
    }

    const auto count = static_cast<uint32_t>(std::clamp<int64_t>(*value, 1, max_components));
    if (is_fixed && !is_cooperative && count >= 2 && count <= ir::Types::max_components) {
        return unit.types.vector(scalar, count);
    }
    if (is_cooperative) {
        unit.module.memory_model = spv::MemoryModel::Vulkan;
    }
    unit.require_capability(is_cooperative ? spv::Capability::CooperativeVectorNV : spv::Capability::LongVectorEXT);
    Flags<Holds, uint16_t> kind = is_cooperative ? Holds::Private : Holds::LongVector;
    if (!is_fixed) {
        kind |= Holds::SpecializedVector;
    }
    return unit.types.long_vector(scalar, is_fixed ? unit.module.u32(count) : length->value(), count, kind);
}

Expr* construct_with_long_vectors(Unit& unit, const Type* type, Exprs arguments) {
    front::TreeBuilder& tree = unit.tree;
    const Type* first = arguments[0]->type;
    if (arguments.size() == 1 && first->is(TypeKind::Scalar)) {
        return tree.spread(tree.convert(arguments[0], type->scalar), type);
    }
    if (arguments.size() == 1 && first->is_long_vector() && first->length == type->length) {
        return convert_whole(tree, arguments[0], type);
    }
    if (!check_components(unit, type, arguments)) {
        return tree.error();
    }

    Steps steps(tree);
    ExprList components;
    for (Expr* argument : arguments) {
        Expr* value = steps.value(argument);
        for (uint32_t index = 0; index < value->type->component_count() && components.size() < type->component_count();
             ++index) {
            components.push_back(tree.convert(component_of(tree, value, index), type->scalar));
        }
    }
    return steps.finish(type->is_long_vector() ? tree.construct(type, components) : construct(unit, type, components));
}

}  // namespace sheen::glsl
