// Rewrites of the instructions that build vectors and aggregates, take them apart, or point into them.

#include <algorithm>

#include "passes/analysis/memory.h"
#include "passes/simplify/rewriter.h"

namespace sheen::passes {

using namespace ir;

namespace {

using Path = std::span<const ValueId>;

/// How many inserts an extract looks back through.
constexpr uint32_t max_inserts_passed = 64;

ValueList joined(ValueId first, Path middle, Path last = {}) {
    ValueList operands = {first};
    operands.append(middle);
    operands.append(last);
    return operands;
}

ValueId extract(Rewriter& rewriter, ValueId inst, TypeId type, ValueId source, Path path) {
    return path.empty() ? source : rewriter.make(inst, Op::Extract, type, joined(source, path));
}

/// Replaces a chain of inserts by one construct, if at most one component has to be extracted for it.
ValueId construct_for_inserts(Rewriter& rewriter, ValueId insert, const LaneList& lanes) {
    Module& module = rewriter.module;
    const ValueId earlier = module.operand(insert, 1);
    if (module[earlier].op != Op::Insert || !rewriter.is_used_once(earlier)) {
        return {};
    }

    LaneList loose;
    ValueList parts;
    for (uint32_t index = 0; index < lanes.size();) {
        const uint32_t run = rewriter.lanes.whole_run(lanes, index);
        parts.push_back(run > 0 ? lanes[index].source : ValueId());
        if (run == 0) {
            loose.push_back(lanes[index]);
        }
        index += std::max(run, 1U);
    }
    if (loose.size() != 1) {
        return {};
    }

    const ValueId position = module.literal(loose[0].index);
    *std::ranges::find(parts, ValueId()) =
        extract(rewriter, insert, module.type_of(insert).element, loose[0].source, {&position, 1});
    return rewriter.make(insert, Op::Construct, module[insert].type, parts);
}

/// An insert need not keep an earlier one alive whose component it overwrites.
ValueId skip_overwritten(Rewriter& rewriter, ValueId insert) {
    const Module& module = rewriter.module;
    const Path operands = module.operands(insert);
    if (module[operands[1]].op != Op::Insert) {
        return {};
    }
    const Path earlier = module.operands(operands[1]);
    if (!std::ranges::equal(earlier.subspan(2), operands.subspan(2))) {
        return {};
    }
    return rewriter.make(insert, Op::Insert, module[insert].type,
                         joined(operands[0], {&earlier[1], 1}, operands.subspan(2)));
}

TypeId type_at(const Module& module, TypeId type, Path path) {
    for (const ValueId index : path) {
        type = module.types.part(type, module.word_of(index));
    }
    return type;
}

ValueId extract_from_inserts(Rewriter& rewriter, ValueId inst, ValueId source, Path path) {
    const Module& module = rewriter.module;
    const ValueId first_source = source;
    for (uint32_t passed = 0; module[source].op == Op::Insert && passed < max_inserts_passed; ++passed) {
        const Path written = module.operands(source).subspan(2);
        const auto [in_written, in_path] = std::ranges::mismatch(written, path);
        if (in_written == written.end()) {
            return extract(rewriter, inst, module[inst].type, module.operand(source, 0), path.subspan(written.size()));
        }
        if (in_path == path.end()) {
            break;
        }
        source = module.operand(source, 1);
    }
    return source != first_source ? extract(rewriter, inst, module[inst].type, source, path) : ValueId();
}

ValueId rewrite_extract(Rewriter& rewriter, ValueId inst) {
    Module& module = rewriter.module;
    const TypeId type = module[inst].type;
    const ValueId source = module.operand(inst, 0);
    const Path path = module.operands(inst).subspan(1);
    if (module[source].flags.has(Flag::NonUniform) || module.type_of(source).kind == TypeKind::Generic) {
        return {};
    }

    switch (module[source].op) {
    case Op::Undef:
        return module.undef(type);
    case Op::Construct:
        return extract(rewriter, inst, type, module.operand(source, module.word_of(path[0])), path.subspan(1));
    case Op::Insert:
        return extract_from_inserts(rewriter, inst, source, path);
    case Op::Extract:
        return rewriter.make(inst, Op::Extract, type,
                             joined(module.operand(source, 0), module.operands(source).subspan(1), path));
    case Op::CopyLogical: {
        const ValueId original = module.operand(source, 0);
        const TypeId original_type = type_at(module, module[original].type, path);
        const ValueId part = extract(rewriter, inst, original_type, original, path);
        return original_type == type ? part : rewriter.make(inst, Op::CopyLogical, type, {part});
    }
    default:
        return {};
    }
}

/// The value of which `part` is just the part at `index`, if there is one.
ValueId whole_of(const Module& module, ValueId part, uint32_t index) {
    const bool is_own_part = module[part].op == Op::Extract && module[part].operand_count == 2 &&
                             module.word_of(module.operand(part, 1)) == index;
    return is_own_part ? module.operand(part, 0) : ValueId();
}

/// An aggregate that is mostly put together from the parts of another is that other, with the rest inserted.
ValueId rewrite_construct(Rewriter& rewriter, ValueId inst) {
    Module& module = rewriter.module;
    const TypeId type = module[inst].type;
    const ValueList parts(module.operands(inst));
    if (module[type].kind == TypeKind::Generic) {
        return {};
    }

    ValueId whole;
    for (uint32_t index = 0; index < parts.size() && module[whole].type != type; ++index) {
        whole = whole_of(module, parts[index], index);
    }
    if (module[whole].type != type) {
        return {};
    }

    SmallVector<uint32_t> changed;
    for (uint32_t index = 0; index < parts.size(); ++index) {
        if (whole_of(module, parts[index], index) != whole) {
            changed.push_back(index);
        }
    }
    if (changed.size() > 1 && changed.size() * 3 > parts.size()) {
        return {};
    }
    for (const uint32_t index : changed) {
        whole = rewriter.make(inst, Op::Insert, type, {parts[index], whole, module.literal(index)});
    }
    return whole;
}

ValueId rewrite_copy_logical(Rewriter& rewriter, ValueId inst) {
    Module& module = rewriter.module;
    const TypeId type = module[inst].type;
    const ValueId source = module.operand(inst, 0);
    const auto converted = [&](TypeId wanted, ValueId value) {
        return module[value].type == wanted ? value : rewriter.make(inst, Op::CopyLogical, wanted, {value});
    };

    if (module[source].op == Op::CopyLogical) {
        return converted(type, module.operand(source, 0));
    }
    if (module[source].op == Op::Insert && rewriter.is_used_once(source)) {
        const Path operands = module.operands(source);
        const ValueId part = converted(type_at(module, type, operands.subspan(2)), operands[0]);
        const ValueId whole = converted(type, operands[1]);
        return rewriter.make(inst, Op::Insert, type, joined(part, {&whole, 1}, operands.subspan(2)));
    }
    if (module[source].op == Op::Construct && rewriter.is_used_once(source)) {
        ValueList parts(module.operands(source));
        for (uint32_t index = 0; index < parts.size(); ++index) {
            parts[index] = converted(module.types.part(type, index), parts[index]);
        }
        return rewriter.make(inst, Op::Construct, type, parts);
    }
    return {};
}

ValueId rewrite_dynamic(Rewriter& rewriter, ValueId inst) {
    Module& module = rewriter.module;
    const Path operands = module.operands(inst);
    const std::optional<uint32_t> lane = constant_index(module, module[operands[0]].type, operands.back());
    if (!lane) {
        return {};
    }
    if (module[inst].op == Op::ExtractDynamic) {
        return rewriter.make(inst, Op::Extract, module[inst].type, {operands[0], module.literal(*lane)});
    }
    return rewriter.make(inst, Op::Insert, module[inst].type, {operands[1], operands[0], module.literal(*lane)});
}

ValueId rewrite_access(Rewriter& rewriter, ValueId inst) {
    const Module& module = rewriter.module;
    const ValueId base = module.operand(inst, 0);
    const Path indices = module.operands(inst).subspan(1);
    if (indices.empty()) {
        return module[base].type == module[inst].type ? base : ValueId();
    }
    if (module[base].op != Op::Access) {
        return {};
    }
    const Path outer = module.operands(base);
    return rewriter.make(inst, Op::Access, module[inst].type, joined(outer[0], outer.subspan(1), indices));
}

/// A select whose condition is a constant vector only moves components.
ValueId rewrite_select(Rewriter& rewriter, ValueId inst) {
    Module& module = rewriter.module;
    const Path operands = module.operands(inst);
    if (module[operands[0]].op != Op::Composite) {
        return {};
    }
    ValueList shuffle = {operands[1], operands[2]};
    const uint32_t count = module.type_of(inst).count;
    for (uint32_t lane = 0; lane < count; ++lane) {
        shuffle.push_back(module.literal(module[module.operand(operands[0], lane)].bits != 0 ? lane : count + lane));
    }
    return rewriter.make(inst, Op::Shuffle, module[inst].type, shuffle);
}

/// Where only one component of a componentwise operation is wanted, computes just that one, provided that at most one
/// operand has to be taken apart for it.
ValueId compute_one_lane(Rewriter& rewriter, ValueId inst, Lane wanted) {
    Module& module = rewriter.module;
    const Inst& source = module[wanted.source];
    if (!source.is(Trait::Componentwise) || source.parent != module[inst].parent ||
        !rewriter.is_used_once(wanted.source) || module.operand(inst, 0) != wanted.source ||
        !rewriter.is_rewritable(wanted.source)) {
        return {};
    }

    LaneList lanes;
    for (const ValueId operand : module.operands(wanted.source)) {
        lanes.push_back(rewriter.lanes.origin(operand, module.type_of(operand).count > 1 ? wanted.index : 0));
    }
    if (std::ranges::count_if(lanes, [&](Lane lane) { return rewriter.lanes.is_in_vector(lane); }) > 1) {
        return {};
    }

    rewriter.expect_to_die(wanted.source);
    ValueList operands;
    for (const Lane lane : lanes) {
        const ValueId position = module.literal(lane.index);
        operands.push_back(
            rewriter.lanes.is_in_vector(lane)
                ? extract(rewriter, inst, module.type_of(lane.source).element, lane.source, {&position, 1})
                : lane.source);
    }
    module[inst].flags = source.flags;
    return rewriter.make(inst, source.op == Op::Scale ? Op::FMul : source.op, module[inst].type, operands);
}

}  // namespace

ValueId rewrite_vector(Rewriter& rewriter, ValueId inst) {
    const Module& module = rewriter.module;
    const Op op = module[inst].op;
    if (module[inst].flags.has(Flag::NonUniform)) {
        return {};
    }

    const LaneList lanes = rewriter.lanes.origins(inst);
    const std::optional<Recipe> recipe = rewriter.lanes.recipe(module[inst].type, lanes);
    if (!recipe) {
        if (op != Op::Insert) {
            return {};
        }
        const ValueId constructed = construct_for_inserts(rewriter, inst, lanes);
        return constructed ? constructed : skip_overwritten(rewriter, inst);
    }
    if (recipe->existing) {
        return recipe->existing;
    }
    if (recipe->op == op && std::ranges::equal(recipe->operands, module.operands(inst))) {
        return op == Op::Extract ? compute_one_lane(rewriter, inst, lanes[0]) : ValueId();
    }
    return rewriter.make(inst, recipe->op, module[inst].type, recipe->operands);
}

ValueId rewrite_aggregate(Rewriter& rewriter, ValueId inst) {
    switch (rewriter.module[inst].op) {
    case Op::Extract:
        return rewrite_extract(rewriter, inst);
    case Op::Insert:
        return skip_overwritten(rewriter, inst);
    case Op::Construct:
        return rewrite_construct(rewriter, inst);
    case Op::CopyLogical:
        return rewrite_copy_logical(rewriter, inst);
    case Op::ExtractDynamic:
    case Op::InsertDynamic:
        return rewrite_dynamic(rewriter, inst);
    case Op::Access:
        return rewrite_access(rewriter, inst);
    case Op::Select:
        return rewrite_select(rewriter, inst);
    default:
        return {};
    }
}

}  // namespace sheen::passes
