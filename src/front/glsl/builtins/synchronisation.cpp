// Atomics, barriers and subgroup operations, mapped as GL_KHR_vulkan_glsl and GL_KHR_memory_scope_semantics say.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"

namespace sheen::glsl {
namespace {

using ir::Op;
using spv::MemorySemantics;
using spv::word;

constexpr uint32_t acquire_release = word(MemorySemantics::AcquireRelease);

Expr* scope_constant(front::TreeBuilder& tree, spv::Scope scope) {
    return tree.u32(word(scope));
}

/// A scope that the source gives. One of them exists only in the Vulkan memory model.
Expr* given_scope(BuiltInCall& call, Expr* scope) {
    if (call.tree.integer_value(scope) == word(spv::Scope::QueueFamily)) {
        call.unit.module.memory_model = spv::MemoryModel::Vulkan;
    }
    return scope;
}

/// Joins the two arguments that GLSL has for one word of SPIR-V.
Expr* given_semantics(BuiltInCall& call, const Expr* storage, const Expr* ordering) {
    constexpr uint32_t orders = word(MemorySemantics::Acquire) | word(MemorySemantics::Release) | acquire_release;
    constexpr uint32_t of_vulkan_model = word(MemorySemantics::MakeAvailable) | word(MemorySemantics::MakeVisible) |
                                         word(MemorySemantics::Volatile) | word(MemorySemantics::OutputMemory);
    constexpr uint32_t kinds = memory_kind::all | word(MemorySemantics::OutputMemory);

    if (!call.tree.is_known(storage) || !call.tree.is_known(ordering)) {
        return call.unit.refuse("memory semantics cannot be specialization constants");
    }
    const auto semantics =
        static_cast<uint32_t>(*call.tree.integer_value(storage) | *call.tree.integer_value(ordering));
    if ((semantics & ~(orders | of_vulkan_model | kinds)) != 0 || std::popcount(semantics & orders) > 1) {
        return call.unit.refuse("0x{:X} is not a valid combination of memory semantics", semantics);
    }
    if ((semantics & of_vulkan_model) != 0) {
        call.unit.module.memory_model = spv::MemoryModel::Vulkan;
    }
    return call.tree.u32(semantics);
}

bool is_atomic_memory(std::optional<spv::StorageClass> storage) {
    using enum spv::StorageClass;
    return storage == StorageBuffer || storage == PhysicalStorageBuffer || storage == Workgroup ||
           storage == TaskPayloadWorkgroupEXT || storage == AtomicCounter;
}

}  // namespace

Expr* emit_atomic(BuiltInCall& call, Expr* pointer, size_t first_value) {
    front::TreeBuilder& tree = call.tree;
    const Op op = call.instruction().op;
    const bool compares = op == Op::AtomicCompareExchange;
    const bool has_no_value = op == Op::AtomicLoad || op == Op::AtomicIIncrement || op == Op::AtomicIDecrement;
    const Exprs values = std::span(call.arguments).subspan(first_value, compares ? 2 : (has_no_value ? 0 : 1));
    const Exprs given = std::span(call.arguments).subspan(first_value + values.size());

    Steps steps(tree);
    ExprList operands = {compares ? steps.value(pointer) : pointer};
    operands.push_back(given.empty() ? tree.default_scope() : given_scope(call, given[0]));
    for (size_t index = 0; index < (compares ? 2U : 1U); ++index) {
        operands.push_back(given.empty() ? tree.u32(0)
                                         : given_semantics(call, given[1 + 2 * index], given[2 + 2 * index]));
    }
    if (compares) {
        // SPIR-V takes the new value before the one to compare with.
        Expr* comparand = steps.value(values[0]);
        operands.append(Exprs{values[1], comparand});
    } else {
        operands.append(values);
    }
    return steps.finish(call.emit(operands));
}

Expr* expand_atomic(BuiltInCall& call) {
    Expr* place = call.arguments[0];
    if (!is_atomic_memory(storage_of(place))) {
        return call.unit.refuse("an atomic function works only on a buffer's member or a shared variable");
    }
    if (call.instruction().op != Op::AtomicLoad && !place->type->is(TypeKind::AtomicCounter) &&
        !check_writable(call.unit, place)) {
        return call.tree.error();
    }
    return emit_atomic(call, call.tree.address_of(place), 1);
}

Expr* expand_counter(BuiltInCall& call) {
    return call.tree.operation(Op::IAdd, call.result(), {expand_atomic(call), call.tree.u32(call.meaning.detail)});
}

Expr* expand_barrier(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* workgroup = scope_constant(tree, spv::Scope::Workgroup);
    if (call.unit.language.stage() != Stage::TessControl) {
        return call.emit({workgroup, workgroup, tree.u32(memory_kind::shared | acquire_release)});
    }
    if (call.unit.function == nullptr || call.unit.function->name != "main" || call.unit.is_in_control_flow ||
        call.unit.has_returned) {
        return call.unit.refuse(
            "in this stage, 'barrier' must be directly in 'main', outside control flow and before any return");
    }
    if (call.unit.module.memory_model == spv::MemoryModel::Vulkan) {
        return call.emit({workgroup, workgroup, tree.u32(word(MemorySemantics::OutputMemory) | acquire_release)});
    }
    return call.emit({workgroup, scope_constant(tree, spv::Scope::Invocation), tree.u32(0)});
}

Expr* expand_fixed_barrier(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    const uint32_t scope_word = call.meaning.detail >> 16;
    // In Vulkan, atomic counters are in buffers.
    uint32_t kinds = call.meaning.detail & memory_kind::all;
    if (call.unit.language.targets_vulkan() && (kinds & memory_kind::counter) != 0) {
        kinds = (kinds & ~memory_kind::counter) | memory_kind::buffer;
    }

    Expr* scope = scope_word == 0 ? tree.default_scope() : tree.u32(scope_word);
    Expr* semantics = tree.u32(kinds | acquire_release);
    return call.instruction().op == Op::ControlBarrier ? call.emit({scope, scope, semantics})
                                                       : call.emit({scope, semantics});
}

Expr* expand_scoped_barrier(BuiltInCall& call) {
    const size_t scope_count = call.arguments.size() - 2;
    ExprList operands;
    for (Expr* scope : std::span(call.arguments).first(scope_count)) {
        operands.push_back(given_scope(call, scope));
    }
    operands.push_back(given_semantics(call, call.arguments[scope_count], call.arguments.back()));
    return call.emit(operands);
}

Expr* expand_scoped(BuiltInCall& call) {
    ExprList operands = {call.tree.u32(call.meaning.detail)};
    operands.append(call.arguments);
    return call.emit(operands);
}

Expr* expand_group_operation(BuiltInCall& call) {
    if (call.meaning.detail == word(spv::GroupOperation::ClusteredReduce)) {
        const int64_t size = call.tree.integer_value(call.arguments[1]).value_or(0);
        if (!std::has_single_bit(static_cast<uint64_t>(size))) {
            return call.unit.refuse("the size of a cluster must be a power of two");
        }
    }
    if (call.instruction().generic <= word(spv::Op::GroupSMax)) {
        call.unit.module.stated_extensions.emplace_back("SPV_AMD_shader_ballot");
    }
    ExprList operands = {scope_constant(call.tree, spv::Scope::Subgroup), call.tree.literal(call.meaning.detail)};
    operands.append(call.arguments);
    return call.emit(operands);
}

Expr* expand_quad_swap(BuiltInCall& call) {
    return call.emit(
        {scope_constant(call.tree, spv::Scope::Subgroup), call.arguments[0], call.tree.u32(call.meaning.detail)});
}

Expr* expand_amd_ballot(BuiltInCall& call) {
    return call.tree.extended("SPV_AMD_shader_ballot", call.meaning.detail, call.result(), call.arguments);
}

Expr* expand_wide_ballot(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* words = tree.operation(call.instruction(), tree.types.vector(Scalar::U32, 4), call.arguments);
    return tree.operation(Op::Bitcast, call.result(), {tree.swizzle(words, front::Lanes::run(0, 2))});
}

}  // namespace sheen::glsl
