#include "passes/analysis/lanes.h"

#include <algorithm>

namespace sheen::passes {

using namespace ir;

Lane Lanes::origin(ValueId value, uint32_t index) {
    Lane lane{value, index};
    if (const uint32_t end = ends_.get(value); end != 0 && !module_[value].flags.has(Flag::NonUniform)) {
        lane = pool_[end - module_.type_of(value).count + index];
        lane.source = module_.resolve(lane.source);
    }

    const Inst& source = module_[lane.source];
    if (source.op == Op::Composite) {
        return {module_.operand(lane.source, lane.index)};
    }
    if (source.op == Op::Undef && is_in_vector(lane)) {
        return {module_.undef(module_[source.type].element)};
    }
    return lane;
}

LaneList Lanes::origins(ValueId value) {
    LaneList lanes;
    for (uint32_t index = 0; index < module_.type_of(value).count; ++index) {
        lanes.push_back(origin(value, index));
    }
    return lanes;
}

void Lanes::set(ValueId value, const LaneList& lanes) {
    for (const Lane lane : lanes) {
        pool_.push_back(lane);
    }
    ends_[value] = static_cast<uint32_t>(pool_.size());
}

bool Lanes::note(ValueId inst) {
    const Op op = module_[inst].op;
    if (op != Op::Construct && op != Op::Extract && op != Op::Insert && op != Op::Shuffle) {
        return false;
    }
    const std::span<const ValueId> operands = module_.operands(inst);
    if (module_.type_of(op == Op::Extract ? operands[0] : inst).kind != TypeKind::Vector) {
        return false;
    }

    LaneList lanes;
    if (op == Op::Construct) {
        for (const ValueId part : operands) {
            lanes.append(origins(part));
        }
    } else if (op == Op::Extract) {
        lanes = {origin(operands[0], module_.word_of(operands[1]))};
    } else if (op == Op::Insert) {
        lanes = origins(operands[1]);
        lanes[module_.word_of(operands[2])] = origin(operands[0], 0);
    } else {
        const uint32_t first_count = module_.type_of(operands[0]).count;
        for (const ValueId selector : operands.subspan(2)) {
            const uint32_t index = module_.word_of(selector);
            if (index < first_count) {
                lanes.push_back(origin(operands[0], index));
            } else if (index - first_count < module_.type_of(operands[1]).count) {
                lanes.push_back(origin(operands[1], index - first_count));
            } else {
                lanes.push_back({module_.undef(module_.type_of(inst).element)});
            }
        }
    }
    set(inst, lanes);
    return true;
}

void Lanes::note_merge(ValueId result, Values incoming, const Scope& scope) {
    if (module_.type_of(result).kind != TypeKind::Vector || incoming.empty()) {
        return;
    }
    LaneList lanes = origins(incoming[0]);
    for (uint32_t index = 0; index < lanes.size(); ++index) {
        const auto agrees = [&](ValueId value) { return origin(value, index) == lanes[index]; };
        if (!scope.sees(lanes[index].source) || !std::ranges::all_of(incoming, agrees)) {
            lanes[index] = {result, index};
        }
    }
    set(result, lanes);
}

std::optional<Recipe> Lanes::recipe(TypeId type, const LaneList& lanes) {
    if (lanes.size() == 1) {
        if (!is_in_vector(lanes[0])) {
            return Recipe{lanes[0].source};
        }
        return Recipe{.op = Op::Extract, .operands = {lanes[0].source, module_.literal(lanes[0].index)}};
    }

    if (std::ranges::all_of(lanes, [&](Lane lane) { return is_undefined(lane); })) {
        return Recipe{module_.undef(type)};
    }
    if (std::ranges::all_of(lanes, [&](Lane lane) { return is_fixed(lane); })) {
        return Recipe{constant_vector(type, lanes)};
    }
    if (const ValueId vector = unmoved_vector(type, lanes)) {
        return Recipe{vector};
    }

    std::optional<Recipe> found = as_construct(lanes);
    found = found ? found : as_insert(type, lanes);
    return found ? found : as_shuffle(type, lanes);
}

uint32_t Lanes::whole_run(const LaneList& lanes, uint32_t first) const {
    const ValueId source = lanes[first].source;
    const uint32_t count = module_.type_of(source).count;
    for (uint32_t index = 0; index < count; ++index) {
        if (first + index >= lanes.size() || lanes[first + index] != Lane{source, index}) {
            return 0;
        }
    }
    return count;
}

/// The constants among `lanes` in their places, and zero elsewhere.
ValueId Lanes::constant_vector(TypeId type, const LaneList& lanes) {
    ValueList parts;
    for (const Lane lane : lanes) {
        parts.push_back(module_[lane.source].op == Op::Constant ? lane.source : module_.zero(module_[type].element));
    }
    return module_.composite(type, parts);
}

/// The vector of that type that has all the defined components in these very places, if there is one.
ValueId Lanes::unmoved_vector(TypeId type, const LaneList& lanes) const {
    ValueId vector;
    for (uint32_t index = 0; index < lanes.size(); ++index) {
        const Lane lane = lanes[index];
        if (is_undefined(lane)) {
            continue;
        }
        if (lane.index != index || module_[lane.source].type != type || (vector && lane.source != vector)) {
            return {};
        }
        vector = lane.source;
    }
    return vector;
}

std::optional<Recipe> Lanes::as_construct(const LaneList& lanes) const {
    Recipe recipe{.op = Op::Construct};
    for (uint32_t index = 0; index < lanes.size();) {
        const uint32_t run = whole_run(lanes, index);
        if (run == 0) {
            return std::nullopt;
        }
        recipe.operands.push_back(lanes[index].source);
        index += run;
    }
    return recipe;
}

std::optional<Recipe> Lanes::as_insert(TypeId type, const LaneList& lanes) {
    const auto scalar =
        std::ranges::find_if(lanes, [&](Lane lane) { return !is_in_vector(lane) && !is_undefined(lane); });
    if (scalar == lanes.end()) {
        return std::nullopt;
    }
    const auto position = static_cast<uint32_t>(scalar - lanes.begin());
    LaneList others = lanes;
    others[position] = {module_.undef(module_[type].element)};
    const ValueId vector = unmoved_vector(type, others);
    if (!vector) {
        return std::nullopt;
    }
    return Recipe{.op = Op::Insert, .operands = {scalar->source, vector, module_.literal(position)}};
}

/// Constants count as one source, since they can be gathered into one vector.
std::optional<Recipe> Lanes::as_shuffle(TypeId type, const LaneList& lanes) {
    SmallVector<ValueId, Types::max_components> sources;
    LaneList picks;
    for (uint32_t index = 0; index < lanes.size(); ++index) {
        Lane pick = lanes[index];
        if (module_[pick.source].op == Op::Constant) {
            pick = {constant_vector(type, lanes), index};
        } else if (is_undefined(pick)) {
            pick = {};
        } else if (!is_in_vector(pick)) {
            return std::nullopt;
        }
        if (pick.source && std::ranges::find(sources, pick.source) == sources.end()) {
            sources.push_back(pick.source);
        }
        picks.push_back(pick);
    }
    if (sources.size() > 2) {
        return std::nullopt;
    }

    Recipe recipe{.op = Op::Shuffle, .operands = {sources.front(), sources.back()}};
    for (const Lane pick : picks) {
        const bool is_second = pick.source && pick.source != sources[0];
        recipe.operands.push_back(module_.literal(pick.index + (is_second ? module_.type_of(sources[0]).count : 0)));
    }
    return recipe;
}

}  // namespace sheen::passes
